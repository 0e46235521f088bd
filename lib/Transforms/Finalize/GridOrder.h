//===- GridOrder.h - The order in which blocks take points ----------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_FINALIZE_GRIDORDER_H
#define TILEDIALECT_LIB_TRANSFORMS_FINALIZE_GRIDORDER_H

#include "TileDialect/IR/ScheduledOps.h"
#include "TileDialect/Transforms/Emitter.h"

namespace mlir::tiles {

/// A number that a kernel divides by. A GPU has no integer division, so the
/// host turns it into a multiplier and a shift.
class Divisor {
public:
  Divisor() = default;
  Divisor(Emitter &host, Value value);

  /// The quotient and the remainder of an `i32` below 2^30.
  std::pair<Value, Value> divide(Emitter &e, Value number) const;

private:
  Value value, multiplier, shift;
};

/// How a kernel's points are numbered. A unit is what one cluster takes at a
/// time. The values are the host's, as `i32`.
struct GridOrder {
  /// Computes the counts before the kernel, and gives it its number of units.
  explicit GridOrder(KernelOp kernel);

  /// The coordinates of unit number `unit`.
  SmallVector<Value> locate(Emitter &e, Value unit) const;
  /// If it is `folded`: whether a unit has one point or two, and the
  /// coordinates of each, with the longest at 0.
  Value countSides(Emitter &e, Value unit) const;
  SmallVector<Value> locate(Emitter &e, Value unit, Value side) const;

  SmallVector<int64_t> cluster;
  SmallVector<Value> points;
  Value total;
  /// Trip counts grow along the last dimension, so its far end goes first.
  bool reversed = false;
  /// They vary along it, and each unit takes a long point and a short one. That
  /// evens out the work of blocks that cannot be rebalanced.
  bool folded = false;

private:
  void planBands(Emitter &e, KernelOp kernel, Value rows, Value columns);
  void planTail(Emitter &e, Value unitsInRow);
  /// In the tail, the place of a unit's point among all, from the longest down.
  Value getPlace(Emitter &e, Value unit, Value side) const;

  /// A unit is a point and its mirror image, all of one length. The units from
  /// `head` on would so leave a last wave partly idle. They share out the
  /// points of their `tailRows` by length instead, back and forth among the
  /// `blocks`.
  Value head, rowUnits, tailPoints;
  Divisor tailRows;
  int64_t blocks = 0;
  /// The last two dimensions are walked in bands of `height` rows, column by
  /// column. The rows from `lastBand` on are a shorter band.
  Value height, lastBand;
  Divisor plane, band, fullColumn, lastColumn;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_FINALIZE_GRIDORDER_H
