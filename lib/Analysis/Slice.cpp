//===- Slice.cpp - What some ops need, through control flow ---------------===//

#include "TileDialect/Analysis/Slice.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::tiles;

llvm::SetVector<Value> tiles::getInputs(Operation *op) {
  llvm::SetVector<Value> inputs(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), inputs);
  return inputs;
}

void tiles::forEachForwarding(Operation *op,
                              function_ref<void(OpOperand &, Value)> visit) {
  auto branch = dyn_cast<RegionBranchOpInterface>(op);
  if (!branch)
    return;
  for (RegionBranchPoint point : branch.getAllRegionBranchPoints()) {
    SmallVector<RegionSuccessor> successors;
    branch.getSuccessorRegions(point, successors);
    for (const RegionSuccessor &successor : successors) {
      OperandRange operands = branch.getSuccessorOperands(point, successor);
      for (auto [index, input] :
           llvm::enumerate(successor.getSuccessorInputs()))
        visit(operands.getBase()[index], input);
    }
  }
}

Slice::Slice(Block &block, ArrayRef<Operation *> roots, bool followsTiles)
    : scope(block) {
  for (Operation *root : roots)
    keep(root);
  if (!followsTiles)
    values.remove_if(
        [](Value value) { return isa<TensorType>(value.getType()); });
  close();
}

Slice::Slice(Block &block, function_ref<bool(Operation *)> isRoot)
    : scope(block) {
  block.walk([&](Operation *op) {
    if (isRoot(op))
      keep(op);
  });
  close();
}

void Slice::keep(Operation *op) {
  for (; scope.findAncestorOpInBlock(*op) && ops.insert(op);
       op = op->getParentOp()) {
    forEachForwarding(op, [&](OpOperand &use, Value input) {
      targets[&use].push_back(input);
      sources[input].push_back(&use);
    });
    for (OpOperand &use : op->getOpOperands())
      if (!targets.contains(&use))
        values.insert(use.get());
    if (auto loop = dyn_cast<scf::WhileOp>(op))
      values.insert(loop.getConditionOp().getCondition());
  }
}

void Slice::close() {
  for (size_t next = 0; next < values.size(); ++next) {
    Value value = values[next];
    Operation *op = value.getDefiningOp();
    keep(op ? op : value.getParentBlock()->getParentOp());
    // A loop's argument and its result come from the same operands.
    for (OpOperand *use : sources.lookup(value)) {
      values.insert(use->get());
      values.insert_range(targets[use]);
    }
  }
}

bool Slice::isKept(OpOperand &use) const {
  auto found = targets.find(&use);
  return found == targets.end() || values.contains(found->second.front());
}

void Slice::clone(OpBuilder &builder, Block &block, IRMapping &mapping) const {
  auto isKeptValue = [&](Value value) {
    return !sources.contains(value) || values.contains(value);
  };
  for (Operation &op : block) {
    bool isYield = &block != &scope && op.hasTrait<OpTrait::IsTerminator>();
    if (!ops.contains(&op) && !isYield)
      continue;
    if ((!op.getNumRegions() && !isYield) ||
        op.hasTrait<OpTrait::IsIsolatedFromAbove>()) {
      builder.clone(op, mapping);
      continue;
    }
    OperationState state(op.getLoc(), op.getName());
    state.addAttributes(op.getAttrs());
    for (OpOperand &use : op.getOpOperands())
      if (isKept(use))
        state.addOperands(mapping.lookupOrDefault(use.get()));
    auto results = llvm::filter_to_vector(op.getResults(), isKeptValue);
    for (Value result : results)
      state.addTypes(result.getType());
    for (unsigned i = 0; i < op.getNumRegions(); ++i)
      state.addRegion();
    Operation *copy = builder.create(state);
    mapping.map(results, copy->getResults());

    OpBuilder::InsertionGuard guard(builder);
    for (auto [from, to] : llvm::zip(op.getRegions(), copy->getRegions())) {
      if (from.empty())
        continue;
      Block *body = builder.createBlock(&to);
      for (BlockArgument argument :
           llvm::make_filter_range(from.getArguments(), isKeptValue))
        mapping.map(argument,
                    body->addArgument(argument.getType(), argument.getLoc()));
      clone(builder, from.front(), mapping);
    }
  }
}
