//===- SharedLayout.h - Where shared elements live ------------------------===//
//
// One dimension of a shared tile, the minor one, is dense. It is cut into
// panels of equal width, and a panel holds all the rows before the next starts.
// A 128x128 tile of f16 with the 128-byte swizzle is two panels of 128x64.
// A row-major tile is the case of a single panel.
//
// The swizzle then permutes 16-byte chunks, as a function of the absolute
// address. So a view of a tile is just another start address, and TMA boxes,
// wgmma descriptors and each thread's addresses all come from `getOffset`.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_LAYOUT_SHAREDLAYOUT_H
#define TILEDIALECT_LAYOUT_SHAREDLAYOUT_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace mlir::tiles {

struct SharedLayout {
  /// In bytes. That of the minor dimension is the size of an element.
  SmallVector<int64_t> strides;
  int64_t minor = 0;
  /// The elements of the minor dimension in one panel.
  int64_t width = 1;
  int64_t panelStride = 0;
  /// The width of the swizzle pattern in bytes, or 0.
  int64_t swizzle = 0;

  /// Rows lie in row-major order within each panel. A swizzled panel is as
  /// wide as its pattern.
  static SharedLayout get(ArrayRef<int64_t> shape, int64_t elementBytes,
                          int64_t minor, int64_t width, bool swizzled);

  int64_t getElementBytes() const { return strides[minor]; }
  int64_t getWidthBytes() const { return width * getElementBytes(); }
  /// The bytes that `index` steps along `dim` cover, before the swizzle.
  int64_t getOffset(int64_t dim, int64_t index) const;
  int64_t getOffset(ArrayRef<int64_t> coordinates) const;
  /// The bytes from a tile's first element to the end of its last.
  int64_t getSpan(ArrayRef<int64_t> shape) const;
  /// What a tile's start must be a multiple of, for TMA and wgmma.
  int64_t getAlignment() const;
  /// The bytes from one slot of a buffer to the next.
  int64_t getSlotBytes(ArrayRef<int64_t> shape) const;
  /// The swizzle flips address bits: `a ^ ((a >> kSwizzleShift) & mask)`.
  int64_t getSwizzleMask() const;
  static constexpr int64_t kSwizzleShift = 3;
  /// Whether a tile's elements lie in row-major order with no gaps.
  bool isRowMajor(ArrayRef<int64_t> shape) const;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_LAYOUT_SHAREDLAYOUT_H
