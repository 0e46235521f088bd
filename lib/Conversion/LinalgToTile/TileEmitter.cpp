//===- TileEmitter.cpp - Running linalg bodies on a tile ------------------===//

#include "TileEmitter.h"

#include "TileDialect/IR/TileOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::tiles;

Value TileEmitter::splat(TypedAttr constant) {
  return arith::ConstantOp::create(
      builder, DenseElementsAttr::get(getType(constant.getType()),
                                      ArrayRef<Attribute>(constant)));
}

Value TileEmitter::splat(Value scalar) {
  Attribute constant;
  if (matchPattern(scalar, m_Constant(&constant)) &&
      isa<IntegerAttr, FloatAttr>(constant))
    return splat(cast<TypedAttr>(constant));
  return tensor::SplatOp::create(builder, scalar, getType(scalar.getType()));
}

Value TileEmitter::getIndices(unsigned loop) {
  Value start = splat(IndexBuilder(builder).materialize(offsets.at(loop)));
  const unsigned *found = llvm::find(shape.loops, loop);
  if (found == shape.loops.end())
    return start;
  Value iota =
      IotaOp::create(builder, start.getType(), found - shape.loops.begin());
  return arith::AddIOp::create(builder, start, iota);
}

Value TileEmitter::getMask() {
  IndexBuilder math(builder);
  Type narrow = builder.getI32Type();
  Value mask;
  for (auto [dim, loop, size] : llvm::enumerate(shape.loops, shape.sizes)) {
    if (std::optional<int64_t> extent = nest.getStaticExtent(loop);
        extent && *extent % size == 0)
      continue;
    OpFoldResult left =
        math.create<arith::SubIOp>(nest.getExtent(loop), offsets.at(loop));
    Value count =
        math.materialize(math.create<arith::MinUIOp>(left, math.get(size)));
    Value limit =
        splat(Value(arith::IndexCastOp::create(builder, narrow, count)));
    Value iota = IotaOp::create(builder, getType(narrow), dim);
    Value inside =
        arith::CmpIOp::create(builder, arith::CmpIPredicate::slt, iota, limit);
    mask = mask ? arith::AndIOp::create(builder, mask, inside) : inside;
  }
  return mask;
}

Value TileEmitter::load(const Access &access) {
  TileShape part =
      shape.filter([&](unsigned loop) { return access.dependsOn(loop); });
  NestWindow window = nest.getWindow(access, part.loops, offsets);
  if (part.loops.empty()) {
    SmallVector<Value> indices;
    for (OpFoldResult offset : window.offsets)
      indices.push_back(IndexBuilder(builder).materialize(offset));
    return splat(Value(memref::LoadOp::create(builder, window.view, indices)));
  }
  auto type =
      RankedTensorType::get(part.sizes, access.getType().getElementType());
  Value tile = LoadOp::create(builder, type, window.view, window.offsets);
  for (auto [dim, loop, size] : llvm::enumerate(shape.loops, shape.sizes)) {
    if (access.dependsOn(loop))
      continue;
    type = RankedTensorType::Builder(type).insertDim(size, dim);
    tile = BroadcastOp::create(builder, type, tile, dim);
  }
  return tile;
}

Value TileEmitter::read(const Access &access) {
  for (const auto &[other, value] : llvm::reverse(known))
    if (other == access)
      return value;
  write(access, load(access));
  return known.back().second;
}

void TileEmitter::write(const Access &access, Value value) {
  known.emplace_back(access, value);
}

void TileEmitter::store(const Access &access, Value value) {
  NestWindow window = nest.getWindow(access, shape.loops, offsets);
  StoreOp::create(builder, value, window.view, window.offsets);
}

Operation *TileEmitter::cloneOnTiles(Operation &op,
                                     SmallVector<Value> operands) {
  // Elements past the edges hold made-up values, and must not divide by them.
  if (isa<arith::DivSIOp, arith::DivUIOp, arith::CeilDivSIOp,
          arith::CeilDivUIOp, arith::FloorDivSIOp, arith::RemSIOp,
          arith::RemUIOp>(op)) {
    if (Value mask = getMask()) {
      Value one = splat(builder.getOneAttr(op.getOperand(1).getType()));
      operands[1] = arith::SelectOp::create(builder, mask, operands[1], one);
    }
  }
  Operation *clone = builder.clone(op);
  clone->setOperands(operands);
  for (Value result : clone->getResults())
    result.setType(getType(result.getType()));
  return clone;
}

void TileEmitter::run(const Member &member) {
  linalg::LinalgOp op = member.op;
  Location outer = builder.getLoc();
  builder.setLoc(op.getLoc());
  IRMapping tiles;
  auto getTile = [&](Value scalar) {
    if (!tiles.contains(scalar))
      tiles.map(scalar, splat(scalar));
    return tiles.lookup(scalar);
  };
  for (OpOperand *operand : op.getOpOperandsMatchingBBargs())
    if (op.payloadUsesValueFromOperand(operand))
      tiles.map(op.getMatchingBlockArgument(operand),
                isa<MemRefType>(operand->get().getType())
                    ? read(member.getAccess(*operand))
                    : getTile(operand->get()));

  for (Operation &inner : op.getBlock()->without_terminator()) {
    if (auto index = dyn_cast<linalg::IndexOp>(inner)) {
      auto loop = cast<AffineDimExpr>(member.loops[index.getDim()]);
      tiles.map(index, getIndices(loop.getPosition()));
    } else if (!isa<arith::ConstantOp>(inner)) {
      Operation *clone = cloneOnTiles(
          inner, llvm::map_to_vector(inner.getOperands(), getTile));
      tiles.map(inner.getResults(), clone->getResults());
    }
  }
  for (OpOperand &yielded : op.getBlock()->getTerminator()->getOpOperands())
    write(member.getOutput(yielded.getOperandNumber()), getTile(yielded.get()));
  builder.setLoc(outer);
}

void TileEmitter::finish(const Group &group) {
  for (const Member &consumer : group.consumers)
    run(consumer);
  for (const Access &result : group.results)
    store(result, read(result));
}
