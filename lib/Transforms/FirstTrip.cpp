//===- FirstTrip.cpp - What the host can tell about an op in a kernel -----===//

#include "TileDialect/Transforms/FirstTrip.h"

#include "TileDialect/Analysis/IndexFacts.h"
#include "TileDialect/IR/HostOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tiles;

FirstTrip::FirstTrip(Emitter &host, Operation *kernel, Operation *op)
    : host(host), kernel(kernel), op(op) {}

Value FirstTrip::get(OpFoldResult mixed) {
  auto value = dyn_cast<Value>(mixed);
  if (!value || isDefinedOutside(value, kernel))
    return host.materialize(mixed);
  if (hoisted.contains(value))
    return hoisted.lookup(value);
  Operation *source = value.getDefiningOp();
  // The host's floats could differ from an approximate instruction's.
  if (source &&
      isa<arith::ArithDialect, memref::MemRefDialect>(source->getDialect()) &&
      isPure(source) &&
      (value.getType().isIntOrIndex() || isa<arith::ConstantOp>(source)) &&
      llvm::all_of(source->getOperands(),
                   [&](Value operand) { return get(operand); }))
    return host.clone(*source, hoisted)
        ->getResult(cast<OpResult>(value).getResultNumber());
  isTypical = false;
  std::optional<Induction> induction = getInduction(value);
  Value first = induction ? get(induction->lower) : nullptr;
  hoisted.map(value, first);
  return first;
}

/// Whether the op around `block` runs it, or null.
Value FirstTrip::getEntry(Block *block) {
  Operation *parent = block->getParentOp();
  if (auto branch = dyn_cast<scf::IfOp>(parent)) {
    Value condition = get(branch.getCondition());
    return condition && block == branch.elseBlock()
               ? host.flip(condition, host.i1(true))
               : condition;
  }
  if (isa<scf::WhileOp>(parent)) {
    isTypical = false;
    return nullptr;
  }
  auto loop = dyn_cast<scf::ForOp>(parent);
  Value runs = host.i1(true);
  for (Value argument : block->getArguments()) {
    std::optional<Induction> induction = getInduction(argument);
    if (!induction)
      continue;
    Value lower = get(induction->lower), upper = get(induction->upper);
    if (!lower || !upper)
      return nullptr;
    runs = host.both(loop && loop.getUnsignedCmp() ? host.below(lower, upper)
                                                   : host.lt(lower, upper),
                     runs);
  }
  return runs;
}

void FirstTrip::require(Value holds, const Twine &message) {
  for (Operation *inner = op; inner != kernel; inner = inner->getParentOp()) {
    Value runs = getEntry(inner->getBlock());
    if (!runs)
      return;
    holds = host.either(host.flip(runs, host.i1(true)), holds);
  }
  RequireOp::create(host, holds, message.str());
}
