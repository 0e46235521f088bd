//===- Listing.h - The source, and what was said of each line -------------===//

#ifndef TILEDIALECT_LIB_REPORT_LISTING_H
#define TILEDIALECT_LIB_REPORT_LISTING_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBufferRef.h"

#include <map>
#include <set>

namespace mlir::tiles {

class Listing {
public:
  /// Wraps the location of each op in one that leads back to it. Bytecode, and
  /// text whose ops name other places, is shown as MLIR prints it.
  Listing(ModuleOp program, llvm::MemoryBufferRef input);

  /// An op of the source.
  struct Origin {
    unsigned line;
    OperationName name;
    /// Its name, or those of the ops in its body where these say more.
    std::string summary;
  };
  /// Null if `loc` leads to none.
  const Origin *find(Location loc) const;
  /// Or 0.
  unsigned getLine(Location loc) const;
  /// The name of the value that a line defines, if there is one.
  StringRef getValueName(unsigned line) const;

  void record(Diagnostic &said);

  /// Adds `file`, `isPrinted`, `lines` and `troubles`.
  void describe(llvm::json::Object &page) const;

private:
  /// The worst first.
  enum class Rank : uint8_t { Warning, Slow, Missed, Choice, Fact };
  struct Note {
    Rank rank;
    std::string text;
    bool operator<(const Note &other) const {
      return std::tie(rank, text) < std::tie(other.rank, other.text);
    }
  };

  std::string file, text;
  bool isPrinted;
  SmallVector<StringRef, 0> lines;
  std::vector<Origin> origins;
  /// Line 0 has those that are about no line.
  std::map<unsigned, std::set<Note>> notes;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_REPORT_LISTING_H
