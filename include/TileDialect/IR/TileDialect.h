//===- TileDialect.h - The dialect, its attributes and types --------------===//

#ifndef TILEDIALECT_IR_TILEDIALECT_H
#define TILEDIALECT_IR_TILEDIALECT_H

#include "TileDialect/Layout/SharedLayout.h"
#include "TileDialect/Layout/ThreadLayout.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"

#include "TileDialect/IR/TileDialect.h.inc"
#include "TileDialect/IR/TileEnums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "TileDialect/IR/TileAttrs.h.inc"

#define GET_TYPEDEF_CLASSES
#include "TileDialect/IR/TileTypes.h.inc"

namespace mlir::tiles {

/// Limits on a program, all well above anything that fits on a GPU.
constexpr int64_t kMaxTileRank = 12;
constexpr int64_t kMaxTileElements = int64_t{1} << 20;
constexpr int64_t kMaxStages = 32;
constexpr int64_t kMaxGridRank = 3;
constexpr int64_t kMaxNesting = 16;

/// Whether memory can hold it: a signless integer of 8 to 64 bits, `f16`,
/// `bf16`, `f32`, `f64`, `f8E4M3FN` or `f8E5M2`.
bool isStorableElement(Type type);
/// Whether it is `i4` or `f8E8M0FNU`, which are bytes in memory and to the GPU.
bool isEncodedElement(Type type);
/// Whether a tile may have this shape: static, not empty and within the limits.
bool isTileShape(ArrayRef<int64_t> shape);
bool isRegisterTile(Type type);
/// The same, or a tensor whose shape waits for parameters.
bool mayBeRegisterTile(Type type);
bool isGlobalMemRef(Type type);
/// The `#tile.shape` of a type, or null.
ShapeAttr getNamedExtents(Type type);

/// The size of an element of a shaped type, or of a scalar.
int64_t getElementBytes(Type type);

/// The layouts that `--tile-infer-layouts` has put on a type.
ThreadLayout getThreadLayout(Type tensor);
SharedLayout getSharedLayout(Type shared);
RankedTensorType withLayout(Type tensor, const ThreadLayout &layout);
SharedType withLayout(Type shared, const SharedLayout &layout);

} // namespace mlir::tiles

#endif // TILEDIALECT_IR_TILEDIALECT_H
