//===- Search.h - Candidates, the most promising first --------------------===//

#ifndef TILEDIALECT_LIB_TUNER_SEARCH_H
#define TILEDIALECT_LIB_TUNER_SEARCH_H

#include "Changes.h"
#include "TileDialect/Conversion/LinalgToTile/Passes.h"
#include "mlir/IR/BuiltinOps.h"

#include <map>

namespace mlir::tiles {

struct Candidate {
  OwningOpRef<ModuleOp> program;
  std::string label;
};

/// A candidate is a tiling, or values for parameters, and a set of changes to
/// its schedule. One that is kept leads to those with one more change.
class Search {
public:
  /// Gives the program with these values for its parameters, or null.
  using Specializer =
      std::function<OwningOpRef<ModuleOp>(ArrayRef<std::string>)>;

  /// `tilings` refer to the ops of `program`, which must outlive this. Those
  /// with `defines` start from what `specialize` gives instead.
  Search(ModuleOp program, StringRef entry, std::vector<Change> tilings,
         LinalgToTileOptions planning, Specializer specialize,
         ArrayRef<std::string> schedule);

  /// The first is the default schedule. The program is null if its parameters
  /// do not suit it, or its linalg ops could not be converted.
  std::optional<Candidate> next();
  /// Says that the last candidate compiled, to code of its own.
  void keep();

private:
  /// The program with one tiling, which is converted when it is first needed.
  struct Base {
    Change tiling;
    OwningOpRef<ModuleOp> program = nullptr;
    std::vector<Change> schedules = {};
    /// The schedules that were kept alone. Only these are combined.
    std::vector<size_t> useful = {};
  };
  struct Node {
    size_t base = 0;
    /// Positions in the base's `schedules`.
    SmallVector<size_t> changes;
  };

  void convert(Base &base);
  void enqueue(const Node &node);

  ModuleOp program;
  std::string entry;
  LinalgToTileOptions planning;
  Specializer specialize;
  /// The attributes that `-D` sets on the launches.
  SmallVector<std::string> schedule;
  std::vector<Base> bases;
  std::multimap<double, Node> queue;
  Node last;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TUNER_SEARCH_H
