//===- Race.h - Finding the fastest correct candidate ---------------------===//

#ifndef TILEDIALECT_TIMING_RACE_H
#define TILEDIALECT_TIMING_RACE_H

#include "TileDialect/Runner/Call.h"
#include "TileDialect/Runner/CommandLine.h"
#include "TileDialect/Timing/Folder.h"

namespace tile::timing {

/// What tile-tune and tile-time are both told.
struct RaceOptions {
  /// Where the winner's program goes. Empty is nowhere.
  std::string output;
  uint64_t timeoutSeconds = 10;

  void addTo(runner::CommandLine &commandLine);
};

/// Fails unless there is a GPU to time on. It leaves CUDA unopened in this
/// process, as `race` needs it to be.
runner::Error findGpu();

/// Gives a candidate's entry. It may be called again, in a forked process.
using Opener = std::function<runner::Result<runner::Function>(size_t)>;

/// Checks and times the candidates, prints a table and writes the winner.
/// Progress goes to standard error.
runner::Error race(const Folder &folder, const RaceOptions &options,
                   const Opener &open);

} // namespace tile::timing

#endif // TILEDIALECT_TIMING_RACE_H
