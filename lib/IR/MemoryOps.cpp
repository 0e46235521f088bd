//===- MemoryOps.cpp - Shared tiles, copies, loads and stores -------------===//

#include "Syntax.h"

using namespace mlir;
using namespace mlir::tiles;

/// Checks what every op with a window has in common.
template <typename OpT>
static LogicalResult verifyWindow(OpT op) {
  ValueRange indices = op.getOffsets();
  indices = indices.drop_back(findRows(indices) ? 1 : 0);
  if (!llvm::all_of(indices.getTypes(), llvm::IsaPred<IndexType>))
    return op.emitOpError("needs offsets of type 'index'");
  if (failed(verifyKnownAttributes(op)) ||
      failed(verifyMixedList(op, op.getStaticOffsets(), indices)) ||
      failed(verifyMixedList(op, op.getStaticEdges(), op.getEdges())))
    return failure();
  auto memory = cast<ShapedType>(op.getMemory().getType());
  auto tile = cast<ShapedType>(op.getMovedTile().getType());
  int64_t offsets = op.getStaticOffsets().size();
  int64_t edges = op.getStaticEdges().size();
  if (memory.getElementType() != tile.getElementType())
    return op.emitOpError()
           << "cannot convert between a tile of " << tile.getElementType()
           << " and memory of " << memory.getElementType()
           << "; convert it in registers";
  if (!isStorableElement(tile.getElementType()) &&
      !isEncodedElement(tile.getElementType()))
    return op.emitOpError()
           << "cannot move elements of " << tile.getElementType() << "; use "
           << kMemoryElements;
  if (isa<SharedType>(memory)) {
    if (offsets || edges)
      return op.emitOpError(
          "takes a whole shared tile; use 'tile.slice' for a part");
    if (op.getEvict())
      return op.emitOpError("takes 'evict' only for global memory");
    // Rows may land anywhere along the first dimension.
    size_t first = op.getRowIndices() ? 1 : 0;
    if (!isGeneric(op) && memory.getShape().drop_front(first) !=
                              tile.getShape().drop_front(first))
      return op.emitOpError()
             << "needs one shape, but has " << tile << " and " << memory;
    return success();
  }
  constexpr int64_t kMaxMemRefRank = 32;
  if (memory.getRank() > kMaxMemRefRank)
    return op.emitOpError()
           << "has a memref of rank " << memory.getRank()
           << "; collapse it to at most " << kMaxMemRefRank << " dimensions";
  if (offsets != memory.getRank())
    return op.emitOpError()
           << "has " << offsets
           << " offsets, but needs one for each of the memref's "
           << memory.getRank() << " dimensions";
  if (edges && edges != offsets)
    return op.emitOpError() << "has " << edges
                            << " edges, but needs one for each of the memref's "
                            << offsets << " dimensions";
  if (tile.getRank() > memory.getRank())
    return op.emitOpError()
           << "has a tile of rank " << tile.getRank()
           << ", which a memref of rank " << memory.getRank() << " cannot hold";
  return success();
}

template <typename OpT>
static LogicalResult verifyRows(OpT op) {
  if (!op.getRowIndices() || isGeneric(op))
    return success();
  if (isa<SharedType>(op.getMemory().getType()) && !isa<AtomicOp>(op))
    return op.emitOpError("takes 'rows' only for global memory");
  auto rows = cast<RankedTensorType>(op.getRowIndices().getType());
  auto tile = cast<ShapedType>(op.getMovedTile().getType());
  Type index = rows.getElementType();
  if (rows.getShape() != tile.getShape().take_front() ||
      !(index.isIndex() || (index.isInteger() && isStorableElement(index))))
    return op.emitOpError() << "needs one integer for each of its "
                            << tile.getDimSize(0) << " rows, but has " << rows;
  return success();
}

LogicalResult AllocOp::verify() { return verifyKnownAttributes(*this); }

//===----------------------------------------------------------------------===//
// SliceOp
//===----------------------------------------------------------------------===//

void SliceOp::build(OpBuilder &builder, OperationState &state,
                    ArrayRef<int64_t> shape, Value source,
                    ArrayRef<OpFoldResult> offsets) {
  auto [literals, values] = decomposeMixedValues(offsets);
  Type element = cast<SharedType>(source.getType()).getElementType();
  build(builder, state, SharedType::get(shape, element), source, values,
        literals);
}

LogicalResult SliceOp::verify() {
  if (failed(verifyMixedList(*this, getStaticOffsets(), getOffsets())))
    return failure();
  if (isGeneric(*this))
    return success();
  ArrayRef<int64_t> whole = getSource().getType().getShape();
  SmallVector<int64_t> part(getType().getShape());
  if (getStaticOffsets().size() != whole.size() || part.size() > whole.size())
    return emitOpError() << "needs " << whole.size()
                         << " offsets, and a result of at most that rank";
  if (getType().getElementType() != getSource().getType().getElementType())
    return emitOpError() << "cannot change the element type, from "
                         << getSource().getType().getElementType() << " to "
                         << getType().getElementType();
  part.insert(part.begin(), whole.size() - part.size(), 1);
  for (auto [dim, literal] : llvm::enumerate(getStaticOffsets())) {
    int64_t offset = ShapedType::isDynamic(literal) ? 0 : literal;
    if (offset < 0 || offset > whole[dim] - part[dim])
      return emitOpError() << "leaves its source along dimension " << dim
                           << ": " << part[dim] << " elements from " << offset
                           << ", of " << whole[dim];
  }
  return verifyKnownAttributes(*this);
}

//===----------------------------------------------------------------------===//
// CopyOp
//===----------------------------------------------------------------------===//

void CopyOp::build(OpBuilder &builder, OperationState &state, Value source,
                   Value target, ArrayRef<OpFoldResult> offsets,
                   ArrayRef<OpFoldResult> edges) {
  auto [staticOffsets, dynamicOffsets] = decomposeMixedValues(offsets);
  auto [staticEdges, dynamicEdges] = decomposeMixedValues(edges);
  build(builder, state, source, target, dynamicOffsets, staticOffsets,
        dynamicEdges, staticEdges, /*evict=*/nullptr, Im2colAttr());
}

ParseResult CopyOp::parse(OpAsmParser &parser, OperationState &state) {
  struct Side {
    OpAsmParser::UnresolvedOperand value;
    SmallVector<OpAsmParser::UnresolvedOperand> offsets, edges;
    DenseI64ArrayAttr staticOffsets, staticEdges;
    SmallVector<Type> offsetTypes;
    Type type;
  } source, target;
  auto parseSide = [&](Side &side) {
    return parser.parseOperand(side.value) ||
           parseGather(parser, side.offsets, side.offsetTypes,
                       side.staticOffsets, side.edges, side.staticEdges);
  };
  auto emitError = [&] { return parser.emitError(parser.getNameLoc()); };
  if (parseSide(source) || parser.parseComma() || parseSide(target) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      failed(verifyInherentAttrs(state.name, state.attributes, emitError)) ||
      parser.parseColonType(source.type) || parser.parseKeyword("to") ||
      parser.parseType(target.type))
    return failure();

  if (isa<TensorType>(source.type) || isa<TensorType>(target.type))
    return emitError() << "'tile.copy' moves between a memref and a shared "
                          "tile; use 'tile.load' or 'tile.store' for a tensor";
  bool isStore = isa<SharedType>(source.type);
  Side &global = isStore ? target : source;
  if (Side &shared = isStore ? source : target;
      !shared.staticOffsets.empty() || !shared.offsets.empty())
    return emitError() << "'tile.copy' takes offsets only for its memref; use "
                          "'tile.slice' for part of a shared tile";
  auto &properties = state.getOrAddProperties<Properties>();
  properties.static_offsets = global.staticOffsets;
  properties.static_edges = global.staticEdges;
  properties.operandSegmentSizes = {1, 1,
                                    static_cast<int32_t>(global.offsets.size()),
                                    static_cast<int32_t>(global.edges.size())};
  Type index = parser.getBuilder().getIndexType();
  return failure(
      parser.resolveOperand(source.value, source.type, state.operands) ||
      parser.resolveOperand(target.value, target.type, state.operands) ||
      parser.resolveOperands(global.offsets, global.offsetTypes,
                             parser.getNameLoc(), state.operands) ||
      parser.resolveOperands(global.edges, index, state.operands));
}

void CopyOp::print(OpAsmPrinter &printer) {
  auto printSide = [&](Value side) {
    printer << side;
    if (side == getMemory())
      printGather(printer, *this, getOffsets(), {}, getStaticOffsets(),
                  getEdges(), getStaticEdges());
  };
  printer << ' ';
  printSide(getSource());
  printer << ", ";
  printSide(getTarget());
  printer.printOptionalAttrDict((*this)->getAttrs(),
                                {getStaticOffsetsAttrName(),
                                 getStaticEdgesAttrName(),
                                 getOperandSegmentSizeAttr()});
  printer << " : " << getSource().getType() << " to " << getTarget().getType();
}

LogicalResult CopyOp::verify() {
  if (isa<SharedType>(getSource().getType()) ==
      isa<SharedType>(getTarget().getType()))
    return emitOpError("needs one memref and one shared tile; use 'tile.load' "
                       "and 'tile.store' for other moves");
  if (failed(verifyWindow(*this)) || failed(verifyRows(*this)))
    return failure();
  Im2colAttr im2col = getIm2colAttr();
  if (!im2col)
    return success();
  if (getRowIndices())
    return emitOpError("takes 'rows' or 'im2col', but not both");
  if (isStore() || !getStaticEdges().empty() ||
      cast<SharedType>(getTarget().getType()).getRank() != 2)
    return emitOpError(
        "with 'im2col' must fill a tile of rank 2, with no 'until'");
  if (getStaticOffsets().size() != im2col.getFilter().size() + 2)
    return emitOpError() << "with this 'im2col' needs a memref of rank "
                         << im2col.getFilter().size() + 2;
  for (auto [tap, size] :
       llvm::zip(getStaticOffsets().drop_front(), im2col.getFilter()))
    if (ShapedType::isStatic(tap) && (tap < 0 || tap >= size))
      return emitOpError() << "names tap " << tap << " of a filter of " << size;
  return success();
}

Value CopyOp::getMainTile() {
  return getRowIndices() ? getRowIndices() : getMovedTile();
}

std::optional<ThreadLayout> CopyOp::getNativeLayout(int64_t threads) {
  auto tile = cast<SharedType>(getMovedTile().getType());
  return ThreadLayout::getCopying(tile.getShape(), getElementBytes(tile),
                                  threads)
      .keepFirstDim();
}

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

void LoadOp::build(OpBuilder &builder, OperationState &state, Type type,
                   Value memory, ArrayRef<OpFoldResult> offsets,
                   ArrayRef<OpFoldResult> edges, Value pad) {
  auto [staticOffsets, dynamicOffsets] = decomposeMixedValues(offsets);
  auto [staticEdges, dynamicEdges] = decomposeMixedValues(edges);
  build(builder, state, type, memory, dynamicOffsets, staticOffsets,
        dynamicEdges, staticEdges, /*evict=*/nullptr, /*rows=*/Value(), pad);
}

LogicalResult LoadOp::verify() {
  if (getPad() && isa<SharedType>(getMemory().getType()))
    return emitOpError("takes 'pad' only for global memory");
  if (getPad() && getPad().getType() != getType().getElementType())
    return emitOpError() << "needs a pad of " << getType().getElementType()
                         << ", but has " << getPad().getType();
  return failure(failed(verifyWindow(*this)) || failed(verifyRows(*this)));
}

void StoreOp::build(OpBuilder &builder, OperationState &state, Value value,
                    Value memory, ArrayRef<OpFoldResult> offsets,
                    ArrayRef<OpFoldResult> edges, bool add) {
  auto [staticOffsets, dynamicOffsets] = decomposeMixedValues(offsets);
  auto [staticEdges, dynamicEdges] = decomposeMixedValues(edges);
  build(builder, state, value, memory, dynamicOffsets, staticOffsets,
        dynamicEdges, staticEdges, /*evict=*/nullptr, /*rows=*/Value(), add);
}

void StoreOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (getAdd())
    effects.emplace_back(MemoryEffects::Read::get(), &getMemoryMutable());
  effects.emplace_back(MemoryEffects::Write::get(), &getMemoryMutable());
}

LogicalResult StoreOp::verify() {
  if (failed(verifyWindow(*this)) || failed(verifyRows(*this)))
    return failure();
  if (!getAdd())
    return success();
  if (isa<SharedType>(getMemory().getType()))
    return emitOpError("takes 'add' only for global memory");
  Type element = getValue().getType().getElementType();
  if (getElementBytes(element) < (element.isInteger() ? 4 : 2))
    return emitOpError() << "cannot add " << element
                         << " atomically; use i32, i64, f16, bf16, f32 or f64";
  return success();
}

LogicalResult AtomicOp::verify() {
  if (failed(verifyWindow(*this)) || failed(verifyRows(*this)))
    return failure();
  if (getOld() && getOld().getType() != getValue().getType())
    return emitOpError() << "gives old values of " << getValue().getType();
  Type element = getValue().getType().getElementType();
  if (getElementBytes(element) < (element.isInteger() ? 4 : 2))
    return emitOpError() << "cannot update " << element
                         << " atomically; use i32, i64, f16, bf16, f32 or f64";
  return success();
}

LogicalResult TmaStoreOp::verify() { return verifyWindow(*this); }

LogicalResult TmaStoreWaitOp::verify() {
  constexpr uint64_t kMaxPending = 63;
  if (getPending() > kMaxPending)
    return emitOpError() << "needs 'pending' from 0 to " << kMaxPending
                         << ", but has " << getPendingAttr().getInt();
  return verifyKnownAttributes(*this);
}

// A thread needs the index of each row that it holds a part of.
std::optional<ThreadLayout>
LoadOp::inferOperandLayout(OpOperand &, const ThreadLayout &known) {
  return known.keepFirstDim();
}

Value StoreOp::getMainTile() { return getValue(); }

std::optional<ThreadLayout>
StoreOp::inferOperandLayout(OpOperand &use, const ThreadLayout &known) {
  if (&use == &getValueMutable())
    return std::nullopt;
  return known.keepFirstDim();
}

Value AtomicOp::getMainTile() { return getValue(); }

std::optional<ThreadLayout>
AtomicOp::inferOperandLayout(OpOperand &use, const ThreadLayout &known) {
  if (&use == &getValueMutable())
    return std::nullopt;
  return known.keepFirstDim();
}
