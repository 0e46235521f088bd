//===- Watcher.h - Following launches through the passes ------------------===//

#ifndef TILEDIALECT_LIB_REPORT_WATCHER_H
#define TILEDIALECT_LIB_REPORT_WATCHER_H

#include "Pictures.h"
#include "mlir/Pass/PassInstrumentation.h"

#include <deque>

namespace mlir::tiles {

/// What became of a program, for one target.
struct Sightings {
  std::string target;

  struct Kernel {
    std::string name;
    llvm::json::Object page;
    RegisterFacts registers;
  };
  /// Launches that do the same share a kernel, which stands here once.
  std::deque<Kernel> kernels;

  /// The launches that came of one launch of the source, or of one group of
  /// linalg ops.
  struct Group {
    /// Leaves out those that only stand in for arguments that are not aligned.
    int64_t launches = 0;
    bool hasStandIn = false;
    /// Whether the host may skip one of them, and run one several times.
    bool isConditional = false, isRepeated = false;
    llvm::SetVector<const Kernel *> kernels;
  };
  llvm::MapVector<Location, Group> groups;

  llvm::StringMap<RegisterUse> uses;
};

std::unique_ptr<PassInstrumentation> createWatcher(const Listing &listing,
                                                   Sightings &seen);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_REPORT_WATCHER_H
