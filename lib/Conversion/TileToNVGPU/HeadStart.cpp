//===- HeadStart.cpp - What a kernel reads while it waits -----------------===//
//
// A kernel that has started early may not load what an earlier one could still
// write. But it may ask L2 for anything. So one thread walks through the first
// trips of the block's loops, and prefetches in place of each copy.
//
//===----------------------------------------------------------------------===//

#include "Copies.h"
#include "TileDialect/Analysis/Buffers.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
struct Rehearsal {
  void visit(Operation *op);
  void visit(Block &block);
  void visitLoop(scf::ForOp loop);
  bool isKnown(ValueRange values) const;

  Emitter &e;
  KernelOp kernel;
  TmaEmitter &tma;
  IRMapping known = {};
};
} // namespace

/// A temporary has just been written, and so is in L2 or not yet there at all.
static bool isWorthPrefetching(AsyncLoadOp load) {
  return load.getMethod() == CopyMethod::TensorMap && !load.getIm2col() &&
         !isTemporary(load.getMemory());
}

static SmallVector<AsyncLoadOp> listLoads(Operation *root) {
  return llvm::filter_to_vector(collectOps<AsyncLoadOp>(root),
                                isWorthPrefetching);
}

bool Rehearsal::isKnown(ValueRange values) const {
  return llvm::all_of(values, [&](Value value) {
    return known.contains(value) ||
           !kernel->getRegion(0).isAncestor(value.getParentRegion());
  });
}

void Rehearsal::visitLoop(scf::ForOp loop) {
  // The first copies queue behind these. With more than half a ring of them,
  // that costs as much as they gain.
  int64_t trips = 1;
  for (AsyncLoadOp load : listLoads(loop))
    if (load->getParentOfType<scf::ForOp>() == loop)
      trips = llvm::divideCeilSigned(
          load.getRing().getDefiningOp<RingOp>().getDepthAttr().getInt(), 2);
  Value begin = known.lookupOrDefault(loop.getLowerBound());
  Value step = known.lookupOrDefault(loop.getStep());
  Value end = e.min(known.lookupOrDefault(loop.getUpperBound()),
                    e.add(begin, e.mul(step, trips)));
  auto shorter = scf::ForOp::create(e, begin, end, step);
  OpBuilder::InsertionGuard guard(e);
  e.setInsertionPointToStart(shorter.getBody());
  known.map(loop.getInductionVar(), shorter.getInductionVar());
  visit(*loop.getBody());
}

void Rehearsal::visit(Block &block) {
  for (Operation &op : block)
    visit(&op);
}

void Rehearsal::visit(Operation *op) {
  if (!op->getNumRegions() && isMemoryEffectFree(op)) {
    if (op->getNumResults() && isKnown(op->getOperands()))
      e.clone(*op, known);
  } else if (listLoads(op).empty()) {
    return;
  } else if (auto load = dyn_cast<AsyncLoadOp>(op)) {
    if (!isKnown(load.getMemory()) || !isKnown(load.getOffsets()) ||
        !isKnown(load.getEdges()))
      return;
    auto moved = cast<AsyncLoadOp>(e.clone(*op, known));
    tma.prefetch(e, moved);
    moved.erase();
  } else if (auto loop = dyn_cast<scf::ForOp>(op)) {
    if (isKnown(op->getOperands().take_front(loop.getNumControlOperands())))
      visitLoop(loop);
  } else if (auto branch = dyn_cast<scf::IfOp>(op)) {
    if (!isKnown(branch.getCondition()))
      return;
    Value condition = known.lookupOrDefault(branch.getCondition());
    e.when(condition, [&] { visit(*branch.thenBlock()); });
    if (branch.elseBlock())
      e.when(e.flip(condition, e.i1(true)),
             [&] { visit(*branch.elseBlock()); });
  } else if (auto roles = dyn_cast<RolesOp>(op)) {
    for (Region &helper : roles.getHelpers())
      visit(helper.front());
  }
}

Operation *tiles::emitHeadStart(const ThreadBlock &cta, TmaEmitter &tma) {
  KernelOp kernel = cta.getKernel();
  if (!kernel.getStartsEarly() || listLoads(kernel).empty())
    return nullptr;
  Emitter e = cta.atStart();
  auto branch = scf::IfOp::create(e, e.eq(cta.getThread(), 0),
                                  /*withElseRegion=*/false);
  e.setInsertionPoint(branch.thenYield());
  Rehearsal rehearsal = {e, kernel, tma};
  for (Operation *op = branch->getNextNode(); op; op = op->getNextNode())
    rehearsal.visit(op);
  return branch;
}
