//===- Windows.h - The view and the offsets of an access ------------------===//
//
// Tile ops take windows over the trailing dimensions of a memref. So for each
// access the host makes a view that has one dimension for each loop, with the
// tiled loops last. A transposed operand and a convolution's overlapping
// windows are then the same thing, and every edge is the end of a dimension.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_WINDOWS_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_WINDOWS_H

#include "Launches.h"

namespace mlir::tiles {

struct NestWindow {
  Value view;
  SmallVector<OpFoldResult> offsets;
};

/// A dimension that no loop stands for. It comes just before the tiled ones.
struct ExtraDim {
  Host::Dim dim;
  OpFoldResult offset;
};

/// The window of an access that `isWindow`. The builder must be inside a
/// launch, and the view is made just before that.
NestWindow getWindow(Host &host, const Access &access, ArrayRef<Expr> tiled,
                     const Offsets &offsets,
                     const std::optional<ExtraDim> &extra = std::nullopt);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_WINDOWS_H
