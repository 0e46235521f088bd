//===- Tiles.cpp - Building ops on register tiles -------------------------===//

#include "TileDialect/Transforms/Tiles.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tiles;

RankedTensorType tiles::inRegisters(Type tile) {
  auto type = cast<ShapedType>(tile);
  return RankedTensorType::get(type.getShape(), type.getElementType());
}

SharedType tiles::inSharedMemory(Type tile) {
  auto type = cast<ShapedType>(tile);
  return SharedType::get(type.getShape(), type.getElementType());
}

RankedTensorType tiles::withExtent(RankedTensorType type, int64_t dim,
                                   int64_t extent) {
  SmallVector<int64_t> shape(type.getShape());
  shape[dim] = extent;
  return type.clone(shape);
}

Value tiles::reshape(Emitter &e, Value tile, ArrayRef<int64_t> shape) {
  if (auto earlier = tile.getDefiningOp<ReshapeOp>())
    tile = earlier.getSource();
  RankedTensorType type = getTileType(tile).clone(shape);
  return type == tile.getType() ? tile : ReshapeOp::create(e, type, tile);
}

Value tiles::takePart(Emitter &e, Value tile, int64_t dim, int64_t offset,
                      int64_t extent) {
  RankedTensorType type = withExtent(getTileType(tile), dim, extent);
  return type == tile.getType() ? tile
                                : PartOp::create(e, type, tile, dim, offset);
}

Value tiles::transposeMatrix(Emitter &e, Value tile) {
  RankedTensorType type = getTileType(tile);
  return TransposeOp::create(
      e, type.clone({type.getDimSize(1), type.getDimSize(0)}), tile,
      ArrayRef<int64_t>{1, 0});
}

Value tiles::loadIfShared(Emitter &e, Value tile) {
  return isa<SharedType>(tile.getType())
             ? LoadOp::create(e, inRegisters(tile.getType()), tile)
             : tile;
}

Value tiles::storeInShared(Emitter &e, Value tile) {
  Value shared = AllocOp::create(e, inSharedMemory(tile.getType()));
  StoreOp::create(e, tile, shared);
  return shared;
}

Value tiles::isBelow(Emitter &e, ArrayRef<int64_t> shape, int64_t dim,
                     Value limit) {
  auto type = RankedTensorType::get(shape, e.getI32Type());
  Value indices = IotaOp::create(e, type, dim);
  return e.lt(
      indices,
      tensor::SplatOp::create(e, type, limit, ValueRange()).getResult());
}

Value tiles::toScalar(Emitter &e, Value tile) {
  return HeldOp::create(e, getElementTypeOrSelf(tile), tile).getResult(0);
}

Type tiles::getStoredElement(Type element) {
  return isStorableElement(element)
             ? element
             : IntegerType::get(element.getContext(),
                                getElementBytes(element) * CHAR_BIT);
}

static Type withElement(Type type, Type element) {
  auto tile = dyn_cast<RankedTensorType>(type);
  return tile ? tile.clone(element) : element;
}

Value tiles::toStored(Emitter &e, Value value) {
  Type element = getElementTypeOrSelf(value);
  Type type = withElement(value.getType(), getStoredElement(element));
  if (element.isIndex())
    return arith::IndexCastOp::create(e, type, value);
  return type == value.getType() ? value
                                 : arith::ExtUIOp::create(e, type, value);
}

Value tiles::fromStored(Emitter &e, Value stored, Type element) {
  Type type = withElement(stored.getType(), element);
  if (element.isIndex())
    return arith::IndexCastOp::create(e, type, stored);
  return type == stored.getType() ? stored
                                  : arith::TruncIOp::create(e, type, stored);
}

SmallVector<Value> tiles::inlineBlock(OpBuilder &builder, Region &region,
                                      ValueRange arguments) {
  IRMapping mapping;
  mapping.map(region.getArguments(), arguments);
  for (Operation &op : region.front().without_terminator())
    builder.clone(op, mapping);
  return llvm::map_to_vector(
      region.front().getTerminator()->getOperands(),
      [&](Value value) { return mapping.lookupOrDefault(value); });
}
