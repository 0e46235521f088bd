//===- SharedLayout.cpp - Where shared elements live ----------------------===//

#include "TileDialect/Layout/SharedLayout.h"

#include "TileDialect/Layout/Hardware.h"

using namespace mlir;
using namespace mlir::tiles;

SharedLayout SharedLayout::get(ArrayRef<int64_t> shape, int64_t elementBytes,
                               int64_t minor, int64_t width, bool swizzled) {
  SharedLayout layout;
  layout.minor = minor;
  layout.width = width;
  layout.swizzle = swizzled ? width * elementBytes : 0;
  layout.strides.assign(shape.size(), elementBytes);
  int64_t bytes = width * elementBytes;
  for (int64_t dim = shape.size() - 1; dim >= 0; --dim) {
    if (dim == minor)
      continue;
    layout.strides[dim] = bytes;
    bytes *= shape[dim];
  }
  layout.panelStride = llvm::alignTo(bytes, layout.getAlignment());
  return layout;
}

int64_t SharedLayout::getOffset(int64_t dim, int64_t index) const {
  if (dim != minor)
    return index * strides[dim];
  return index / width * panelStride + index % width * getElementBytes();
}

int64_t SharedLayout::getOffset(ArrayRef<int64_t> coordinates) const {
  int64_t offset = 0;
  for (auto [dim, index] : llvm::enumerate(coordinates))
    offset += getOffset(dim, index);
  return offset;
}

int64_t SharedLayout::getSpan(ArrayRef<int64_t> shape) const {
  int64_t span = getElementBytes();
  for (auto [dim, extent] : llvm::enumerate(shape))
    span += getOffset(dim, extent - 1);
  return span;
}

int64_t SharedLayout::getAlignment() const {
  // The swizzle acts on absolute addresses, so a tile must start where the
  // pattern does.
  return std::max(kBoxAlignment, kSwizzleRows * swizzle);
}

int64_t SharedLayout::getSlotBytes(ArrayRef<int64_t> shape) const {
  return llvm::alignTo(getSpan(shape), getAlignment());
}

int64_t SharedLayout::getSwizzleMask() const {
  return swizzle ? swizzle - kVectorBytes : 0;
}

bool SharedLayout::isRowMajor(ArrayRef<int64_t> shape) const {
  if (swizzle || shape[minor] > width)
    return false;
  int64_t bytes = getElementBytes();
  for (int64_t dim = shape.size() - 1; dim >= 0; --dim) {
    if (shape[dim] > 1 && strides[dim] != bytes)
      return false;
    bytes *= shape[dim];
  }
  return true;
}
