//===- Tune.h - What tile-tune does ---------------------------------------===//

#ifndef TILEDIALECT_TUNER_TUNE_H
#define TILEDIALECT_TUNER_TUNE_H

#include "TileDialect/Driver/Compiler.h"
#include "TileDialect/Harness/Timing/Race.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::tiles {

namespace harness = ::tile::harness;
namespace timing = ::tile::timing;

struct TuneOptions {
  /// The program's file, which no output may replace.
  std::string input;
  std::string entry;
  harness::Recipe recipe;
  CompileOptions compile;
  std::optional<double> tolerance;
  /// The most candidates to time, the default schedule among them.
  uint64_t budget = 32;
  /// If given, the candidates are left here and not timed.
  std::string folder;
  timing::RaceOptions race;
  /// The static runtime library, which each candidate is linked with.
  std::string runtimePath;

  void addTo(harness::CommandLine &commandLine);
};

/// Progress goes to standard error. If the program itself is at fault, the
/// details are diagnostics on its context, which must not use threads.
harness::Error tune(ModuleOp program, const TuneOptions &options);

} // namespace mlir::tiles

#endif // TILEDIALECT_TUNER_TUNE_H
