//===- LoopUtils.cpp - Slicing and peeling --------------------------------===//

#include "LoopUtils.h"

#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
/// The ops and values of a block that some roots need.
class Slice {
public:
  Slice(Block &block, function_ref<bool(Operation *)> isRoot) : scope(block) {
    block.walk([&](Operation *op) {
      if (isRoot(op))
        keep(op);
    });
    for (size_t next = 0; next < values.size(); ++next)
      follow(values[next]);
  }

  void clone(OpBuilder &builder, Block &block, IRMapping &mapping) const {
    for (Operation &op : block) {
      if (!ops.contains(&op))
        continue;
      if (op.getNumRegions() == 0)
        builder.clone(op, mapping);
      else
        cloneControlFlow(builder, op, mapping);
    }
  }

private:
  /// The operands that decide how often the regions of `op` run.
  static OperandRange getControl(Operation *op) {
    auto loop = dyn_cast<scf::ForOp>(op);
    return op->getOperands().drop_back(loop ? loop.getNumResults() : 0);
  }

  void keep(Operation *op) {
    for (; scope.findAncestorOpInBlock(*op) && ops.insert(op).second;
         op = op->getParentOp())
      values.insert_range(getControl(op));
  }

  void follow(Value value) {
    Operation *op = value.getDefiningOp();
    if (!op) {
      // A carried value is kept together with its result.
      auto loop = dyn_cast<scf::ForOp>(value.getParentBlock()->getParentOp());
      if (loop && value != loop.getInductionVar() &&
          scope.findAncestorOpInBlock(*loop))
        values.insert(loop.getTiedLoopResult(cast<BlockArgument>(value)));
      return;
    }
    if (!scope.findAncestorOpInBlock(*op))
      return;
    keep(op);
    unsigned index = cast<OpResult>(value).getResultNumber();
    for (Region &region : op->getRegions())
      values.insert(region.front().getTerminator()->getOperand(index));
    if (auto loop = dyn_cast<scf::ForOp>(op))
      values.insert(loop.getInitArgs()[index]);
  }

  void cloneControlFlow(OpBuilder &builder, Operation &op,
                        IRMapping &mapping) const {
    auto kept = llvm::filter_to_vector(op.getResults(), [&](OpResult result) {
      return values.contains(result);
    });
    auto pick = [&](ValueRange all) {
      return llvm::map_to_vector(kept, [&](OpResult result) {
        return mapping.lookupOrDefault(all[result.getResultNumber()]);
      });
    };
    auto loop = dyn_cast<scf::ForOp>(op);
    OperationState state(op.getLoc(), op.getName());
    state.addAttributes(op.getAttrs());
    for (Value operand : getControl(&op))
      state.addOperands(mapping.lookupOrDefault(operand));
    if (loop)
      state.addOperands(pick(loop.getInitArgs()));
    for (Value result : kept)
      state.addTypes(result.getType());
    for (unsigned i = 0; i < op.getNumRegions(); ++i)
      state.addRegion();
    Operation *copy = builder.create(state);

    OpBuilder::InsertionGuard guard(builder);
    for (auto [from, to] : llvm::zip(op.getRegions(), copy->getRegions())) {
      if (from.empty())
        continue;
      Block *block = builder.createBlock(&to);
      for (BlockArgument argument : from.getArguments())
        if (!loop || argument == loop.getInductionVar() ||
            values.contains(loop.getTiedLoopResult(argument)))
          mapping.map(argument, block->addArgument(argument.getType(),
                                                   argument.getLoc()));
      clone(builder, from.front(), mapping);
      if (!isa<GridOp>(op))
        scf::YieldOp::create(builder, op.getLoc(),
                             pick(from.front().getTerminator()->getOperands()));
    }
    mapping.map(kept, copy->getResults());
  }

  Block &scope;
  DenseSet<Operation *> ops;
  llvm::SetVector<Value> values;
};
} // namespace

void tiles::cloneSlice(OpBuilder &builder, Block &block,
                       function_ref<bool(Operation *)> isRoot,
                       IRMapping &mapping) {
  Slice(block, isRoot).clone(builder, block, mapping);
}

Value tiles::getFilledRing(Operation *op) {
  if (auto load = dyn_cast<AsyncLoadOp>(op))
    return load.getRing();
  return isa<AcquireOp, CommitOp>(op) ? op->getOperand(0) : Value();
}

void tiles::eraseFills(Operation *root,
                       function_ref<bool(Operation *)> isFill) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op != root && !isa<GridOp>(op) && (isFill(op) || isOpTriviallyDead(op)))
      op->erase();
  });
}

IRMapping tiles::peelFirstTrip(scf::ForOp loop) {
  Emitter e(loop);
  Value lower = loop.getLowerBound();
  auto guard = scf::IfOp::create(e, loop.getResultTypes(),
                                 e.lt(lower, loop.getUpperBound()),
                                 /*addThenBlock=*/true, /*addElseBlock=*/true);
  loop->replaceAllUsesWith(guard);
  e.setInsertionPointToStart(guard.elseBlock());
  scf::YieldOp::create(e, loop.getInitArgs());
  e.setInsertionPointToStart(guard.thenBlock());
  loop->moveBefore(scf::YieldOp::create(e, loop.getResults()));

  e.setInsertionPoint(loop);
  IRMapping first;
  first.map(loop.getInductionVar(), lower);
  first.map(loop.getRegionIterArgs(), loop.getInitArgs());
  for (Operation &op : loop.getBody()->without_terminator())
    e.clone(op, first);
  for (auto [init, yielded] :
       llvm::zip(loop.getInitsMutable(), loop.getYieldedValues()))
    init.set(first.lookupOrDefault(yielded));
  loop.setLowerBound(e.add(lower, loop.getStep()));
  return first;
}
