//===- Builder.h - Compiling candidates into a folder ---------------------===//

#ifndef TILEDIALECT_LIB_TUNE_BUILDER_H
#define TILEDIALECT_LIB_TUNE_BUILDER_H

#include "Search.h"
#include "TileDialect/Tune/Tune.h"

namespace mlir::tiles {

class CandidateBuilder {
public:
  CandidateBuilder(timing::Folder &folder, StringRef runtimePath)
      : folder(folder), runtimePath(runtimePath) {}

  /// Adds a candidate to the folder, and gives false if an earlier one had the
  /// same code. It fails if the candidate does not compile, or draws more
  /// warnings from ptxas than the first. Only the first emits diagnostics.
  runner::Result<bool> add(const Candidate &candidate);

private:
  /// What a process that has compiled a candidate reports.
  struct Build {
    /// Of the lowered program, and of its PTX.
    std::array<uint64_t, 2> hashes;
    bool isRepeat;
    int64_t warnings;
  };

  runner::Error compile(ModuleOp program, Build &build) const;

  timing::Folder &folder;
  StringRef runtimePath;
  llvm::DenseSet<uint64_t> seen;
  int64_t allowedWarnings = 0;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TUNE_BUILDER_H
