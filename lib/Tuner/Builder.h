//===- Builder.h - Compiling candidates into a folder ---------------------===//

#ifndef TILEDIALECT_LIB_TUNER_BUILDER_H
#define TILEDIALECT_LIB_TUNER_BUILDER_H

#include "Search.h"
#include "TileDialect/Tuner/Tune.h"

namespace mlir::tiles {

class CandidateBuilder {
public:
  /// Under `--prepare`, a candidate's code is a shared library. Otherwise it is
  /// an object for `LoadedProgram`, so that a GPU's host needs no linker.
  CandidateBuilder(timing::Folder &folder, const TuneOptions &options)
      : folder(folder), options(options) {}

  /// Adds a candidate to the folder, and gives false if an earlier one had the
  /// same code. It fails if the candidate does not compile, or draws more
  /// warnings from ptxas than the first. Only the first emits diagnostics.
  harness::Result<bool> add(const Candidate &candidate);

private:
  /// What a process that has compiled a candidate reports.
  struct Build {
    /// Of the lowered program, and of its PTX.
    std::array<uint64_t, 2> hashes;
    bool isRepeat;
    int64_t warnings;
  };

  harness::Error compile(ModuleOp program, Build &build) const;

  timing::Folder &folder;
  const TuneOptions &options;
  llvm::DenseSet<uint64_t> seen;
  int64_t allowedWarnings = 0;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TUNER_BUILDER_H
