//===- TensorMapPlan.h - Cutting a tile into TMA boxes --------------------===//

#ifndef TILEDIALECT_PLANNING_TENSORMAPPLAN_H
#define TILEDIALECT_PLANNING_TENSORMAPPLAN_H

#include "TileDialect/Analysis/Window.h"

namespace mlir::tiles {

/// One instruction's part of a tile. Both lists follow the plan's `dims`.
struct TmaBox {
  SmallVector<int64_t> start;
  SmallVector<int64_t> shape;
  /// In bytes from the start of the shared tile.
  int64_t sharedOffset = 0;
};

struct TensorMapPlan {
  /// A dimension of the memref, with the `scale` elements of the inner ones
  /// that have been merged into it. `inner` is the one whose stride it has.
  struct Dim {
    int64_t outer;
    int64_t inner;
    int64_t scale = 1;
  };

  /// Innermost first. With im2col these are the channels and the pixels.
  SmallVector<Dim> dims;
  /// The dimensions from this one on are too many for TMA. They share one
  /// coordinate, which counts units of 16 bytes, and each box takes one row.
  size_t firstFolded = 0;
  SmallVector<TmaBox> boxes;
  int64_t swizzle = 0;

  /// As a copy stores it, and back.
  BoxesAttr getAttr(MLIRContext *context) const;
  static TensorMapPlan get(BoxesAttr attr);
};

/// Cuts a window into boxes that land in a tile of `layout`, whose start is a
/// multiple of `alignment`. The number of boxes is a multiple of `shares`. If
/// the shapes rule TMA out, `why` gets the reason.
std::optional<TensorMapPlan> planTensorMap(const Window &window,
                                           const SharedLayout &layout,
                                           int64_t alignment, int64_t shares,
                                           std::string *why = nullptr);

/// What else must hold for the plan to be legal and right.
Conditions getTensorMapConditions(const Window &window,
                                  const TensorMapPlan &plan, bool isStore);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_TENSORMAPPLAN_H
