//===- Splits.cpp - What the ways of running a split share ----------------===//

#include "Splits.h"
#include "TileDialect/Analysis/Storage.h"

#include "TileDialect/Transforms/KernelPass.h"
#include "TileDialect/Transforms/Tiles.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tiles;

Values tiles::emitPart(Emitter &e, SplitOp split, Value number) {
  Values range =
      llvm::map_to_vector(split.getMixedRange(), [&](OpFoldResult value) {
        return e.materialize(value);
      });
  Value lower = range[0], upper = range[1], step = range[2], parts = range[3];
  Value length = e.select(e.lt(lower, upper), e.sub(upper, lower), 0);
  Value steps = e.ceilDiv(length, e.max(step, 1));
  Value each = e.div(steps, e.max(parts, 1)),
        rest = e.rem(steps, e.max(parts, 1));
  // The first parts take a step more. The maximum changes no value, but keeps
  // it known that no part starts before the range.
  auto getStart = [&](Value part) {
    Value before = e.mul(part, each);
    before = e.add(before, e.min(part, rest));
    return e.add(lower, e.max(e.mul(before, step), 0));
  };
  Value begin = getStart(number);
  Value end = e.min(getStart(e.add(number, 1)), upper);
  return inlineBlock(e, split.getRegion(), {begin, end});
}

Values tiles::getZeros(Emitter &e, SplitOp split) {
  return llvm::map_to_vector(split.getResultTypes(), [&](Type type) -> Value {
    return arith::ConstantOp::create(e, e.getZeroAttr(type));
  });
}

Values tiles::combineParts(Emitter &e, SplitOp split, ValueRange earlier,
                           ValueRange later) {
  if (earlier.empty())
    return {};
  return inlineBlock(e, split.getCombiner(),
                     llvm::to_vector(llvm::concat<Value>(earlier, later)));
}

/// An `scf.if` that gives `kept`, or the parts so far combined with `own`.
static Values combineUnless(Emitter &e, SplitOp split, Value keeps,
                            ValueRange kept, ValueRange sofar, ValueRange own) {
  auto branch = scf::IfOp::create(e, split.getResultTypes(), keeps,
                                  /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(e);
  e.setInsertionPointToStart(branch.thenBlock());
  scf::YieldOp::create(e, kept);
  e.setInsertionPointToStart(branch.elseBlock());
  scf::YieldOp::create(e, combineParts(e, split, sofar, own));
  return branch.getResults();
}

Values tiles::combineInLoop(Emitter &e, SplitOp split,
                            function_ref<Values(Value)> getPart,
                            int64_t batch) {
  Values zeros = getZeros(e, split);
  Value first = e.index(0), count = e.materialize(split.getMixedRange().back());
  auto loop = scf::ForOp::create(e, first, count, e.index(batch), zeros);
  OpBuilder::InsertionGuard guard(e);
  e.setInsertionPointToStart(loop.getBody());
  SmallVector<std::pair<Value, Values>> parts;
  for (int64_t step = 0; step < batch; ++step) {
    Value number = e.add(loop.getInductionVar(), step);
    parts.emplace_back(number, getPart(number));
  }
  if (zeros.empty())
    return {};
  Values sofar =
      combineUnless(e, split, e.eq(parts[0].first, 0), parts[0].second,
                    loop.getRegionIterArgs(), parts[0].second);
  for (const auto &[number, own] : llvm::drop_begin(parts))
    sofar = combineUnless(e, split, e.ge(number, count), sofar, sofar, own);
  scf::YieldOp::create(e, sofar);
  return loop.getResults();
}

Value tiles::toTile(Emitter &e, Value result) {
  if (!isa<TensorType>(result.getType()))
    result = tensor::SplatOp::create(e, result, ArrayRef<int64_t>{1});
  return toStored(e, result);
}

Value tiles::fromTile(Emitter &e, Value tile, Type type) {
  tile = fromStored(e, tile, getElementTypeOrSelf(type));
  return isa<TensorType>(type) ? tile
                               : tensor::ExtractOp::create(e, tile, e.index(0));
}

RankedTensorType tiles::getSentType(Type result) {
  auto tile = dyn_cast<RankedTensorType>(result);
  Type element = getStoredElement(getElementTypeOrSelf(result));
  if (getElementBytes(element) < kRegisterBytes)
    element = IntegerType::get(result.getContext(), kRegisterBytes * CHAR_BIT);
  return tile ? tile.clone(element) : RankedTensorType::get(1, element);
}

int64_t tiles::countSentBytes(SplitOp split) {
  int64_t bytes = 0;
  for (Type type : split.getResultTypes())
    bytes += getTileBytes(getSentType(type));
  return bytes;
}

SmallVector<MemoryAccess> tiles::getGlobalAccesses(Operation *op) {
  SmallVector<MemoryAccess> all;
  op->walk([&](Operation *nested) {
    llvm::copy_if(getAccesses(nested), std::back_inserter(all),
                  std::mem_fn(&MemoryAccess::isGlobal));
  });
  return all;
}

bool tiles::conflict(ArrayRef<MemoryAccess> some,
                     ArrayRef<MemoryAccess> others) {
  for (const MemoryAccess &one : some)
    for (const MemoryAccess &other : others)
      if ((one.writes || other.writes) && !(one.isAtomic && other.isAtomic) &&
          mayAlias(one.use->get(), other.use->get()))
        return true;
  return false;
}

bool tiles::writesOuterTile(SplitOp split) {
  return llvm::any_of(collectOps<Operation *>(split), [&](Operation *op) {
    return llvm::any_of(getAccesses(op), [&](const MemoryAccess &access) {
      return access.writes && !access.isGlobal() &&
             isDefinedOutside(getSharedRoot(access.use->get()), split);
    });
  });
}
