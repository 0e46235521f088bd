//===- WindowEmitter.h - A window's run-time values -----------------------===//

#ifndef TILEDIALECT_TRANSFORMS_WINDOWEMITTER_H
#define TILEDIALECT_TRANSFORMS_WINDOWEMITTER_H

#include "TileDialect/Analysis/Window.h"
#include "TileDialect/Transforms/Emitter.h"

namespace mlir::tiles {

/// Computes with a window's sizes, strides and offsets, on the host or in a
/// kernel. Results are `index` values, or `i1`.
class WindowEmitter {
public:
  /// Reads the memref's metadata at the emitter's insertion point.
  WindowEmitter(Emitter &emitter, const Window &window);

  /// The address of the memref's first element.
  Value getBase() const { return base; }
  Value getSize(int64_t dim) const { return sizes[dim]; }
  Value getStrideBytes(int64_t dim) const { return strideBytes[dim]; }
  Value getOffset(int64_t dim) { return e.materialize(window.offsets[dim]); }
  /// The nearer of the size and the edge, and not negative.
  Value getLimit(int64_t dim);
  /// The address of the window's first element.
  Value getStart();
  /// The bytes from the memref's first element to its last.
  Value getSpan();
  /// The number of a convolution's outputs along a spatial dimension.
  Value getOutputSize(int64_t dim);
  Value getPixelCount();
  /// The image coordinates, batch first, at which a pixel's first tap lies.
  SmallVector<Value> locatePixel(Value pixel);

  Value test(Condition condition);
  Value test(ArrayRef<Condition> conditions);

private:
  Emitter &e;
  const Window &window;
  Value base;
  SmallVector<Value> sizes;
  SmallVector<Value> strideBytes;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_TRANSFORMS_WINDOWEMITTER_H
