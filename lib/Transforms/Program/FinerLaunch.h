//===- FinerLaunch.h - Several points in place of one ---------------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_PROGRAM_FINERLAUNCH_H
#define TILEDIALECT_LIB_TRANSFORMS_PROGRAM_FINERLAUNCH_H

#include "TileDialect/IR/TileOps.h"
#include "TileDialect/Transforms/Emitter.h"

namespace mlir::tiles {

/// Along each dimension.
SmallVector<Value> countPoints(Emitter &e, LaunchOp launch);

/// Builds a launch with `count` points for each of the old one's, as the
/// fastest digit of its last dimension, and enters it. Returns that digit, and
/// maps the old indices.
Value startFinerLaunch(Emitter &e, LaunchOp launch, Value count,
                       IRMapping &mapping);

/// Of the `rows` that all of a launch's tiles have, each point is to keep
/// `kept`.
struct RowDivision {
  int64_t rows = 1, kept = 1;
  /// Whether each thread then holds only a few elements of any tile.
  bool isSmall = false;
};

/// For what is left of a launch once loads stand for the body of `split`. It is
/// divided only if no row needs another.
RowDivision planRows(LaunchOp launch, SplitOp split);
void divideRows(LaunchOp launch, const RowDivision &division);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_PROGRAM_FINERLAUNCH_H
