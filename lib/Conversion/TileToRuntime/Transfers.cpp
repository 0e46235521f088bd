//===- Transfers.cpp - The copies and fills that the driver does badly ----===//

#include "Transfers.h"

#include "TileDialect/Conversion/LinalgToTile/Transfer.h"
#include "TileDialect/Conversion/RuntimeABI.h"
#include "TileDialect/IR/Remarks.h"
#include "TileDialect/IR/TileOps.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;
using namespace mlir::tiles;

/// The limits of Runtime/Memory.c.
constexpr int64_t kMaxPitchBytes = INT32_MAX;
constexpr int64_t kMaxPatternBytes = 4;

namespace {
/// A dimension that the two sides walk together. Any number may be dynamic.
struct Loop {
  int64_t trips;
  std::array<int64_t, 2> strides;
};

enum class Shape : uint8_t {
  /// Rows that the driver takes in one call.
  Rows,
  /// Rows whose length or pitch only the call knows, or single elements.
  Doubtful,
  /// The driver needs a call for each trip of some loop.
  Nested
};
} // namespace

static int64_t multiply(int64_t left, int64_t right) {
  if (ShapedType::isDynamicShape({left, right}))
    return ShapedType::kDynamic;
  return llvm::checkedMul(left, right).value_or(ShapedType::kDynamic);
}

/// Joins two loops if one carries on where the other ends.
static bool joinLoops(SmallVectorImpl<Loop> &loops) {
  for (Loop &inner : loops) {
    std::array<int64_t, 2> ends = {multiply(inner.trips, inner.strides[0]),
                                   multiply(inner.trips, inner.strides[1])};
    auto *outer = llvm::find_if(drop_begin(loops), [&](const Loop &other) {
      return &other != &inner && other.strides == ends;
    });
    if (outer == loops.end() || ShapedType::isDynamicShape(ends))
      continue;
    inner.trips = multiply(inner.trips, outer->trips);
    loops.erase(outer);
    return true;
  }
  return false;
}

static Shape findShape(MemRefType source, MemRefType target) {
  if (llvm::is_contained(target.getShape(), 0) ||
      (source.getLayout().isIdentity() && target.getLayout().isIdentity()))
    return Shape::Rows;
  // The first runs along a row, which starts as one element.
  SmallVector<Loop> loops = {{1, {1, 1}}};
  for (auto [read, written, from, to] :
       llvm::zip(source.getShape(), target.getShape(),
                 source.getStridesAndOffset().first,
                 target.getStridesAndOffset().first))
    if (int64_t trips = std::max(read, written); trips != 1)
      loops.push_back({trips, {from, to}});
  while (joinLoops(loops)) {
  }
  if (loops.size() != 2)
    return loops.size() == 1 ? Shape::Rows : Shape::Nested;
  int64_t row = loops[0].trips;
  for (int64_t pitch : loops[1].strides)
    if (ShapedType::isStatic(pitch) &&
        (pitch < std::max<int64_t>(row, 1) ||
         pitch > kMaxPitchBytes / getElementBytes(target)))
      return Shape::Nested;
  return row > 1 && ShapedType::isStaticShape(loops[1].strides)
             ? Shape::Rows
             : Shape::Doubtful;
}

/// A tile's integers have no sign, and a copy does not mind.
static void dropSigns(Operation *op) {
  auto element = dyn_cast<IntegerType>(getElementTypeOrSelf(op->getOperand(1)));
  if (!element || element.isSignless())
    return;
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Type signless = builder.getIntegerType(element.getWidth());
  for (OpOperand &operand : op->getOpOperands()) {
    auto memref = dyn_cast<MemRefType>(operand.get().getType());
    operand.set(UnrealizedConversionCastOp::create(
                    builder, memref ? Type(memref.clone(signless)) : signless,
                    operand.get())
                    .getResult(0));
  }
  for (Region &body : op->getRegions())
    for (BlockArgument argument : body.getArguments())
      argument.setType(signless);
}

void tiles::launchStridedTransfers(const BufferPlaces &places,
                                   const GpuTarget &gpu) {
  SmallVector<Operation *> strided;
  for (Operation *op : places.getTransfers()) {
    bool isCopy = matchCopy(op).has_value();
    Value target = op->getOperand(1), source = op->getOperand(isCopy ? 0 : 1);
    auto type = cast<MemRefType>(target.getType());
    if (!getRuntimeElement(type.getElementType()))
      continue;
    Shape shape = findShape(cast<MemRefType>(source.getType()), type);
    if (places.isOnDevice(source) != places.isOnDevice(target)) {
      if (shape == Shape::Nested)
        alwaysExplain(
            op, Topic::Host,
            "no kernel can copy host memory, and these strides may take "
            "the driver a call for each row or element; copy it whole, "
            "and rearrange it in device memory");
    } else if (places.isOnDevice(target) &&
               (shape != Shape::Rows ||
                (!isCopy && getElementBytes(type) > kMaxPatternBytes))) {
      strided.push_back(op);
    }
  }
  for (Operation *op : strided) {
    dropSigns(op);
    launchTransfer(op, gpu);
  }
}
