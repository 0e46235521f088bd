//===- Shuffle.h - Changing a layout within each warp ---------------------===//

#ifndef TILEDIALECT_LAYOUT_SHUFFLE_H
#define TILEDIALECT_LAYOUT_SHUFFLE_H

#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Layout/ThreadLayout.h"
#include <array>

namespace mlir::tiles {

/// Where each lane finds its elements of a new layout in the old one. Elements
/// move in runs of neighbouring registers, and a shuffle moves a word.
struct ShufflePlan {
  using PerLane = std::array<int64_t, kWarpThreads>;
  struct Source {
    PerLane lane;
    /// The number of the run within that lane.
    PerLane run;
  };

  /// The elements of a run, and the runs that are shuffled as one.
  int64_t runLength = 1;
  int64_t runsPerWord = 1;
  /// One for each run of the new layout.
  SmallVector<Source, 0> sources;

  /// Nothing if some warp needs an element that it does not hold.
  static std::optional<ShufflePlan> get(const ThreadLayout &from,
                                        const ThreadLayout &to,
                                        ArrayRef<int64_t> shape,
                                        int64_t elementBytes);

  static bool staysInLane(const PerLane &lane);
  /// The words that each lane must offer to others, counting each once for
  /// every pattern of lanes that asks for it.
  int64_t countShuffles() const;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LAYOUT_SHUFFLE_H
