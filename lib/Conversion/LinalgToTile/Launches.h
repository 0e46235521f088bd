//===- Launches.h - Tiles along loops, and the grids over them ------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_LAUNCHES_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_LAUNCHES_H

#include "Host.h"

namespace mlir::tiles {

/// Some loops, outermost first, and a tile's extent along each.
struct TileShape {
  Loops loops;
  SmallVector<int64_t> sizes;

  TileShape operator+(const TileShape &inner) const;
  /// The part along `wanted`.
  TileShape filter(ArrayRef<Expr> wanted) const;
  /// A shape along `all`, with extent 1 wherever this one has none.
  TileShape extend(ArrayRef<Expr> all) const;
  int64_t countElements() const;
};

/// Where a tile starts along each loop.
using Offsets = llvm::SmallDenseMap<Expr, OpFoldResult, 8>;

/// One counter that visits every tile along some loops. For a single loop it is
/// simply the offset.
class Sweep {
public:
  Sweep(Host &host, TileShape shape);

  OpFoldResult getBound() const { return bound; }
  int64_t getStep() const { return counts.size() == 1 ? shape.sizes[0] : 1; }
  OpFoldResult getTileCount() const { return tileCount; }
  /// Sets the offsets of its loops for a value of the counter.
  void locate(Value counter, Offsets &offsets) const;

private:
  IndexBuilder &math;
  TileShape shape;
  SmallVector<OpFoldResult> counts;
  OpFoldResult tileCount, bound;
};

/// Creates a launch with a dimension for each shape that has loops, and moves
/// the builder into it.
Offsets enterLaunch(Host &host, ArrayRef<TileShape> grid);

/// A tile that has extent 1 along each of `loops`.
TileShape getUnitShape(ArrayRef<Expr> loops);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_LAUNCHES_H
