//===- Exchange.cpp - Moving tiles between threads ------------------------===//

#include "Exchange.h"

#include "TileDialect/IR/Remarks.h"

using namespace mlir;
using namespace mlir::tiles;

/// Stores `value` in a new shared tile, from which `type` can be loaded.
static Value send(Emitter &e, Value value, RankedTensorType type) {
  value = toStored(e, value);
  RankedTensorType from = getTileType(value);
  Type element = from.getElementType();
  auto inRowMajor = [&](ArrayRef<int64_t> shape) {
    return withLayout(SharedType::get(shape, element),
                      SharedLayout::get(shape, getElementBytes(element),
                                        shape.size() - 1, shape.back(), false));
  };
  bool reshapes = from.getShape() != type.getShape();
  Value tile = AllocOp::create(
      e, reshapes ? inRowMajor(from.getShape())
                  : withLayout(inSharedMemory(from),
                               chooseExchangeLayout(from, type)));
  StoreOp::create(e, value, tile);
  return reshapes ? ReshapeOp::create(e, inRowMajor(type.getShape()), tile)
                  : tile;
}

static Value receive(Emitter &e, Value tile, RankedTensorType type) {
  Type element = type.getElementType();
  return fromStored(
      e, LoadOp::create(e, type.clone(getStoredElement(element)), tile),
      element);
}

Value tiles::exchange(Emitter &e, Value value, RankedTensorType type) {
  RankedTensorType from = getTileType(value);
  if (from == type)
    return value;
  if (from.getShape() == type.getShape() &&
      planConversion(from, getThreadLayout(type)) == Conversion::WithinWarps)
    return ShuffleOp::create(e, type, value);
  return receive(e, send(e, value, type), type);
}

SmallVector<Value> tiles::exchange(Emitter &e, ValueRange values,
                                   const ThreadLayout &layout) {
  SmallVector<Value> results;
  for (Value value : values) {
    RankedTensorType type = withLayout(value.getType(), layout);
    results.push_back(planConversion(value.getType(), layout) ==
                              Conversion::ThroughShared
                          ? send(e, value, type)
                          : exchange(e, value, type));
  }
  for (auto [result, value] : llvm::zip(results, values))
    if (isa<SharedType>(result.getType()))
      result = receive(e, result, withLayout(value.getType(), layout));
  return results;
}

Value tiles::spreadFromOwners(Emitter &e, Value value) {
  return receive(e, send(e, value, getTileType(value)), getTileType(value));
}

void tiles::explainConversion(Operation *op, Conversion conversion,
                              StringRef why) {
  explain(op, Topic::Layouts,
          Twine("converted a layout ") +
              (conversion == Conversion::WithinWarps
                   ? "within each warp: "
                   : "through shared memory: ") +
              why,
          Verdict::Missed);
}
