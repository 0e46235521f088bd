//===- Expander.h - Carrying out a block's schedule -----------------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_EXPANDER_H
#define TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_EXPANDER_H

#include "TileDialect/Planning/Schedule.h"

namespace mlir::tiles {

/// Rewrites a block to run by its verified schedule, whose stages are not
/// negative. If some are late, a guarded first trip, a new loop and a last trip
/// replace its loop. Returns the op that now holds its work.
Operation *expand(const Schedule &schedule);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_SCHEDULE_EXPANDER_H
