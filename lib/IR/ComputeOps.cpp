//===- ComputeOps.cpp - Arithmetic on tiles -------------------------------===//

#include "Syntax.h"
#include "TileDialect/Layout/Fragments.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tiles;

void GemmOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  for (OpOperand &operand : (*this)->getOpOperands())
    if (isa<SharedType>(operand.get().getType()))
      effects.emplace_back(MemoryEffects::Read::get(), &operand);
}

static bool isFp8(Type type) {
  return isa<Float8E4M3FNType, Float8E5M2Type>(type);
}

static bool canAccumulate(Type operand, Type acc) {
  if (operand.isF16() || isFp8(operand))
    return acc.isF32() || acc.isF16();
  if (operand.isBF16() || operand.isF32())
    return acc.isF32();
  if (operand.isSignlessInteger(8))
    return acc.isSignlessInteger(32);
  return operand.isF64() && acc.isF64();
}

LogicalResult GemmOp::verify() {
  auto a = cast<ShapedType>(getA().getType());
  SharedType b = getB().getType();
  RankedTensorType acc = getType();
  if (a.getRank() != 2 || b.getRank() != 2 || acc.getRank() != 2)
    return emitOpError(
        "needs tiles of rank 2; use 'tile.slice' or 'tile.reshape'");
  int64_t rows = a.getDimSize(getTransposeA() ? 1 : 0);
  int64_t depth = a.getDimSize(getTransposeA() ? 0 : 1);
  int64_t columns = b.getDimSize(getTransposeB() ? 0 : 1);
  if (depth != getDepth())
    return emitOpError() << "has K = " << depth
                         << " in a, but K = " << getDepth()
                         << " in b; check 'transpose_a' and 'transpose_b'";
  if (acc.getDimSize(0) != rows || acc.getDimSize(1) != columns)
    return emitOpError() << "gives a product of " << rows << "x" << columns
                         << ", but its accumulator is " << acc;

  Type element = a.getElementType();
  if (element != b.getElementType() &&
      !(isFp8(element) && isFp8(b.getElementType())))
    return emitOpError() << "cannot multiply " << element << " by "
                         << b.getElementType() << "; convert one of them first";
  if (!canAccumulate(element, acc.getElementType()))
    return emitOpError()
           << "cannot sum products of " << element << " in "
           << acc.getElementType()
           << "; use f32 for f16, bf16, f32 and fp8, i32 for i8, or f64";
  if (getTf32() && !element.isF32())
    return emitOpError("takes 'tf32' only for f32 operands");
  if (getFastAccumulate() && !isFp8(element))
    return emitOpError("takes 'fast_accumulate' only for fp8 operands");
  return verifyKnownAttributes(*this);
}

bool GemmOp::sharesLayout(OpOperand &use) { return &use == &getAccMutable(); }

std::optional<ThreadLayout>
GemmOp::inferOperandLayout(OpOperand &use, const ThreadLayout &known) {
  return getFragmentOperandLayout(known, getElementBytes(use.get().getType()),
                                  /*isB=*/false);
}

std::optional<ThreadLayout> GemmOp::getNativeLayout(int64_t threads) {
  if (auto grid = WarpgroupGrid::get(getType().getShape(), threads))
    return grid->getAccumulatorLayout();
  return std::nullopt;
}

static LogicalResult verifyDim(Operation *op, RankedTensorType type,
                               int64_t dim) {
  if (dim < 0 || dim >= type.getRank())
    return op->emitOpError() << "names dimension " << dim
                             << " of a tile of rank " << type.getRank();
  return verifyKnownAttributes(op);
}

/// Checks that `narrow` is `wide` without its dimension `dim`.
static LogicalResult verifyOneDimApart(Operation *op, RankedTensorType wide,
                                       RankedTensorType narrow, int64_t dim) {
  if (failed(verifyDim(op, wide, dim)))
    return failure();
  RankedTensorType expected = RankedTensorType::Builder(wide).dropDim(dim);
  if (expected.getShape() != narrow.getShape() ||
      expected.getElementType() != narrow.getElementType())
    return op->emitOpError()
           << "has " << narrow << ", but " << wide << " without dimension "
           << dim << " is " << expected;
  return success();
}

LogicalResult ReduceOp::verify() {
  if (!isStorableElement(getType().getElementType()) ||
      isFp8(getType().getElementType()))
    return emitOpError() << "cannot reduce " << getType().getElementType()
                         << "; extend it first";
  return verifyOneDimApart(*this, getSource().getType(), getType(), getDim());
}

std::optional<ThreadLayout>
ReduceOp::inferMainLayout(OpOperand &, const ThreadLayout &known) {
  return known.removeDim(getDim());
}

LogicalResult BroadcastOp::verify() {
  return verifyOneDimApart(*this, getType(), getSource().getType(), getDim());
}

std::optional<ThreadLayout>
BroadcastOp::inferOperandLayout(OpOperand &, const ThreadLayout &known) {
  return known.removeDim(getDim());
}

void BroadcastOp::mapToOperand(OpOperand &, Coordinates &index) {
  index.erase(index.begin() + getDim());
}

Value BroadcastOp::buildElement(ImplicitLocOpBuilder &, ValueRange elements,
                                function_ref<Value(int64_t)>) {
  return elements[0];
}

LogicalResult IotaOp::verify() {
  if (!getType().getElementType().isSignlessIntOrIndex())
    return emitOpError("gives integers; convert them with 'arith.sitofp'");
  return verifyDim(*this, getType(), getDim());
}

Value IotaOp::buildElement(ImplicitLocOpBuilder &builder, ValueRange,
                           function_ref<Value(int64_t)> getIndex) {
  return getValueOrCreateCastToIndexLike(
      builder, builder.getLoc(), getType().getElementType(),
      getIndex(static_cast<int64_t>(getDim())));
}

LogicalResult TransposeOp::verify() {
  RankedTensorType source = getSource().getType();
  if (static_cast<int64_t>(getPermutation().size()) != source.getRank() ||
      !isPermutationVector(getPermutation()))
    return emitOpError() << "needs a permutation of the " << source.getRank()
                         << " dimensions";
  RankedTensorType expected =
      source.clone(applyPermutation(source.getShape(), getPermutation()));
  if (expected.getShape() != getType().getShape() ||
      source.getElementType() != getType().getElementType())
    return emitOpError() << "gives " << expected << ", not " << getType();
  return verifyKnownAttributes(*this);
}

std::optional<ThreadLayout>
TransposeOp::inferOperandLayout(OpOperand &, const ThreadLayout &known) {
  return known.permute(invertPermutationVector(getPermutation()));
}

std::optional<ThreadLayout>
TransposeOp::inferMainLayout(OpOperand &, const ThreadLayout &known) {
  return known.permute(getPermutation());
}

void TransposeOp::mapToOperand(OpOperand &, Coordinates &index) {
  index = applyPermutation(index, invertPermutationVector(getPermutation()));
}

Value TransposeOp::buildElement(ImplicitLocOpBuilder &, ValueRange elements,
                                function_ref<Value(int64_t)>) {
  return elements[0];
}

LogicalResult ReshapeOp::verify() {
  auto source = cast<ShapedType>(getSource().getType());
  auto result = cast<ShapedType>(getType());
  if (isa<SharedType>(source) != isa<SharedType>(result) ||
      source.getElementType() != result.getElementType() ||
      source.getNumElements() != result.getNumElements())
    return emitOpError("must keep the storage, the element type and the number "
                       "of elements");
  return verifyKnownAttributes(*this);
}

static ArrayRef<int64_t> getShape(Value tile) {
  return cast<ShapedType>(tile.getType()).getShape();
}

std::optional<ThreadLayout>
ReshapeOp::inferOperandLayout(OpOperand &, const ThreadLayout &known) {
  return known.reshape(getShape(getResult()), getShape(getSource()));
}

std::optional<ThreadLayout>
ReshapeOp::inferMainLayout(OpOperand &, const ThreadLayout &known) {
  return known.reshape(getShape(getSource()), getShape(getResult()));
}
