//===- GemmChoice.h - The cost model, as host code ------------------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_GEMMCHOICE_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_GEMMCHOICE_H

#include "GemmLoops.h"

namespace mlir::tiles {

struct GemmChoice {
  /// The place in the menu of the first tiling that has the chosen kernel.
  Value kernel;
  /// The parts for a second launch to add, or 1 if there is none.
  OpFoldResult parts;
  /// The most that any device could make that, or else 0.
  OpFoldResult mostParts;
};

/// Emits host code that estimates each tiling's time for the sizes of the call
/// and its device, and finds the least.
GemmChoice emitChoice(Host &host, const GemmLoops &loops,
                      const GemmProblem &problem, ArrayRef<GemmTiling> menu,
                      bool isSplitGiven);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_GEMMCHOICE_H
