//===- Repack.cpp - Operands whose rows TMA cannot take -------------------===//

#include "Repack.h"

#include "Emit.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Transforms/Alignment.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::tiles;
using namespace mlir::tiles::graph;

/// It does not ask where the memref starts, since the workspace's size must
/// follow from sizes and strides alone.
static Value emitIsMisaligned(Host &host, const Access &access, Expr row) {
  IndexBuilder &math = host.math;
  Index offset = access.getOffset();
  OpFoldResult bits = math.get(0);
  SmallVector<Index> steps = {offset.getBase(), row->getExtent()};
  if (row->getExtent().getConstant())
    steps.pop_back();
  for (Expr loop : subtract(access.getLoops(), row))
    steps.push_back(offset.getCoefficient(loop));
  for (const Index &step : steps)
    bits = math.create<arith::OrIOp>(bits, host.get(step));
  int64_t vector = kVectorBytes / getElementBytes(access.buffer->element);
  bits = math.create<arith::OrIOp>(
      math.create<arith::AndIOp>(bits, math.get(vector - 1)),
      host.get(offset.getCoefficient(row) - 1));
  return math.compare(arith::CmpIPredicate::ne, bits, math.get(0));
}

/// The element at `offset`, as a memref whose type says nothing of where.
static Value pointAt(Host &host, const Buffer *buffer, const Index &offset) {
  Value view = host.makeView(buffer, host.get(offset), {{host.math.get(0), 1}});
  auto type = MemRefType::get(
      ShapedType::kDynamic, cast<MemRefType>(view.getType()).getElementType(),
      StridedLayoutAttr::get(view.getContext(), ShapedType::kDynamic, 1));
  return host.builder.createOrFold<memref::CastOp>(type, view);
}

const Buffer *tiles::emitRepack(Host &host, GemmOperand &operand, Expr row,
                                Operation *source) {
  IndexBuilder &math = host.math;
  const Access given = operand.access;
  Type element = given.buffer->element;
  bool isSure = operand.repack == Repack::Always;
  Value isNeeded = isSure ? arith::ConstantOp::create(
                                host.builder, host.builder.getBoolAttr(true))
                          : emitIsMisaligned(host, given, row);

  Loops outer = subtract(given.getLoops(), row);
  sortByStride(outer, given);
  Index packed = Index::of(row),
        size = host.getSize(math.roundUp(
            host.getExtent(row), kL2LineBytes / getElementBytes(element)));
  for (Expr loop : llvm::reverse(outer)) {
    packed = packed + Index::of(loop) * size;
    size = size * loop->getExtent();
  }
  Buffer *copy = host.graph.addTemporary(
      element,
      host.getSize(math.select(isNeeded, host.get(size), math.get(0))));
  // A main kernel takes rows of an unknown length only in whole vectors.
  copy->hasWholeVectors = !row->getExtent().getConstant();
  operand.access = {copy, {packed}, {}, /*isFlat=*/true};
  host.allocate(copy);
  host.builder.when(isNeeded, [&] {
    emitLoops(host, {{{operand.access, host.pool.load(given)}}, source});
    if (!isSure)
      for (auto launch : host.builder.getInsertionBlock()->getOps<LaunchOp>())
        promiseAlignment(launch, false);
  });
  if (isSure)
    return copy;

  Index offset = given.getOffset(), either = Index::of(row);
  for (Expr loop : outer) {
    OpFoldResult stride =
        math.select(isNeeded, host.get(packed.getCoefficient(loop)),
                    host.get(offset.getCoefficient(loop)));
    either = either + Index::of(loop) * host.pool.getIndex(host.pool.getScalar(
                                            math.materialize(stride)));
  }
  Buffer &chosen = host.graph.buffers.emplace_back(*copy);
  chosen.sizes = chosen.strides = {};
  Value first = pointAt(host, copy, 0),
        second = pointAt(host, given.buffer, offset.getBase());
  chosen.memory =
      arith::SelectOp::create(host.builder, isNeeded, first, second);
  operand.access = {&chosen, {either}, {}, /*isFlat=*/true};
  return copy;
}
