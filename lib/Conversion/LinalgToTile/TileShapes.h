//===- TileShapes.h - Choosing the tiles of nests with no gemm ------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_TILESHAPES_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_TILESHAPES_H

#include "Launches.h"
#include "TileDialect/Graph/FlatNest.h"

namespace mlir::tiles {

struct LoopTiling {
  /// Along some of the kept loops, and along some of the reduced ones. With
  /// none of the latter, a thread reduces each of its elements by itself.
  TileShape kept, spread;
  int64_t threads = 0;
  /// Whether `spread` covers the reduced loops, so that values stay in
  /// registers from one reduction to the next.
  bool isResident = false;
  /// Whether each pass over a resident tile still loads it again, from L1. A
  /// row of f64 would take the registers of two rows in flight.
  bool reloads = false;
  /// If not 0, it serves only calls whose reduced loops have no more points.
  int64_t maxPoints = 0;
};

/// The loops are outermost first. Of several tilings, a call takes the first
/// that serves it.
SmallVector<LoopTiling> chooseLoopTilings(const graph::FlatNest &nest,
                                          ArrayRef<Expr> kept,
                                          ArrayRef<Expr> reduced, int64_t sms);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_TILESHAPES_H
