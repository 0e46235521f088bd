//===- ComputeOps.cpp - Arithmetic on tiles -------------------------------===//

#include "Syntax.h"
#include "TileDialect/IR/ScheduledOps.h"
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

ParseResult GemmOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand, 3> operands;
  std::array<Type, 3> types;
  auto emitError = [&] { return parser.emitError(parser.getNameLoc()); };
  return failure(
      parser.parseOperandList(operands, types.size()) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      failed(verifyInherentAttrs(state.name, state.attributes, emitError)) ||
      parser.parseColonType(types[0]) || parser.parseComma() ||
      parser.parseType(types[1]) || parser.parseArrow() ||
      parser.parseType(types[2]) ||
      parser.addTypeToList(types[2], state.types) ||
      parser.resolveOperands(operands, types, parser.getNameLoc(),
                             state.operands));
}

void GemmOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getOperands();
  printer.printOptionalAttrDict((*this)->getAttrs());
  printer << " : " << getA().getType() << ", " << Type(getRhs().getType())
          << " -> " << getType();
}

/// Whether `wide` holds every value of `narrow`, and tensor cores take it.
static bool widensTo(Type narrow, Type wide) {
  if (wide.isF16() || wide.isBF16())
    return narrow.isSignlessInteger(4) || narrow.isSignlessInteger(8) ||
           isFp8(narrow);
  return wide.isSignlessInteger(8) && narrow.isSignlessInteger(4);
}

Type GemmOp::getFactorType() {
  Type a = getElementTypeOrSelf(getA()), b = getElementTypeOrSelf(getRhs());
  return widensTo(a, b) ? b : a;
}

LogicalResult GemmOp::verify() {
  if (isGeneric(*this))
    return verifyKnownAttributes(*this);
  auto a = cast<ShapedType>(getA().getType());
  ShapedType b = getRhs().getType();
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

  Type element = getFactorType();
  if (element != b.getElementType() && !widensTo(b.getElementType(), element) &&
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
  auto kernel = (*this)->getParentOfType<KernelOp>();
  if (auto grid =
          WarpgroupGrid::get(getType().getShape(), threads,
                             kernel && kernel.getTarget().hasTensorMemory))
    return grid->getAccumulatorLayout();
  return std::nullopt;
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
  if (isGeneric(*this))
    return success();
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

ParseResult InterleaveOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> sources;
  IntegerAttr dim;
  Type source, result;
  return failure(
      parser.parseOperandList(sources) || parser.parseKeyword("dim") ||
      parser.parseAttribute(dim, parser.getBuilder().getI64Type(),
                            getDimAttrName(state.name), state.attributes) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseColonType(source) || parser.parseKeywordType("to", result) ||
      parser.addTypeToList(result, state.types) ||
      parser.resolveOperands(sources, source, state.operands));
}

void InterleaveOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getSources() << " dim " << getDim();
  printer.printOptionalAttrDict((*this)->getAttrs(), {getDimAttrName()});
  printer << " : " << getSources()[0].getType() << " to " << getType();
}

LogicalResult InterleaveOp::verify() {
  if (getSources().empty())
    return emitOpError("needs a source");
  auto source = cast<RankedTensorType>(getSources()[0].getType());
  if (failed(verifyDim(*this, source, getDimAttr().getInt())))
    return failure();
  if (isGeneric(*this))
    return success();
  SmallVector<int64_t> shape(source.getShape());
  shape[getDim()] *= getNumOperands();
  if (RankedTensorType expected = source.clone(shape); expected != getType())
    return emitOpError() << "gives " << expected << ", not " << getType();
  return success();
}

LogicalResult ReshapeOp::verify() {
  if (isGeneric(*this))
    return success();
  auto source = cast<ShapedType>(getSource().getType());
  auto result = cast<ShapedType>(getType());
  if (isa<SharedType>(source) != isa<SharedType>(result) ||
      source.getElementType() != result.getElementType() ||
      source.getNumElements() != result.getNumElements())
    return emitOpError() << "must keep the storage, the element type and the "
                            "number of elements, but turns "
                         << source << " into " << result;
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
