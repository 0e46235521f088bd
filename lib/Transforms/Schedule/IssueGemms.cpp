//===- IssueGemms.cpp - A role that issues gemms --------------------------===//

#include "IssueGemms.h"

#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Planning/PairPlan.h"
#include "TileDialect/Planning/SharedMemory.h"
#include "TileDialect/Transforms/Emitter.h"
#include "TileDialect/Transforms/KernelPass.h"

using namespace mlir;
using namespace mlir::tiles;

static void takeHalf(const HalvedOperand &operand) {
  AsyncLoadOp load = operand.load;
  Emitter e(load);
  int64_t dim = Window(load).getMemRefDim(operand.dim);
  SmallVector<OpFoldResult> offsets =
      cast<WindowOpInterface>(*load).getMixedOffsets();
  offsets[dim] = e.add(
      e.materialize(offsets[dim]),
      e.mul(BlockRankOp::create(e), operand.half.getDimSize(operand.dim)));
  auto [constants, values] = decomposeMixedValues(offsets);
  load.setStaticOffsets(constants);
  load.getOffsetsMutable().assign(values);
  load.setBoxesAttr(operand.map.getAttr(load.getContext()));
  BufferOp buffer = operand.buffer;
  buffer.getResult().setType(operand.half);
  for (Operation *slot : buffer->getUsers())
    slot->getResult(0).setType(operand.half);
}

/// Gives the rings what the halves have left of shared memory.
static void deepen(KernelOp kernel, RingOp ring) {
  auto setDepth = [&](uint64_t depth) {
    ring.setDepth(depth);
    for (Value buffer : getRingBuffers(ring))
      buffer.getDefiningOp<BufferOp>().setSlots(depth);
  };
  uint64_t before = ring.getDepth();
  for (uint64_t depth = before + 1; depth <= ring.getSpareDepth(); ++depth) {
    setDepth(depth);
    if (planSharedMemory(kernel).isCrowded) {
      setDepth(depth - 1);
      break;
    }
  }
  if (ring.getDepth() > before)
    explain(ring, Topic::Schedules,
            llvm::formatv(
                "the halves of B leave room for {0} stages, in place of {1}",
                ring.getDepth(), before));
}

/// What the loops carried as the sum becomes whether any gemm has added to it.
static void moveChain(KernelOp kernel, const SumChain &chain, int64_t role) {
  Emitter e(getGrid(kernel));
  e.setLoc(chain.gemms.front()->getLoc());
  auto ring = RingOp::create(e, chain.depth, /*early=*/true);
  Value initial = chain.start->get();
  auto type = cast<RankedTensorType>(initial.getType());
  e.setInsertionPoint(chain.start->getOwner());
  auto acquire = AcquireOp::create(e, ring);
  setRole(acquire, role);
  chain.start->set(e.i1(false));
  for (Value carrier : chain.carriers)
    carrier.setType(e.getI1Type());

  Operation *last = chain.end.getDefiningOp();
  e.setInsertionPointAfter(last);
  setRole(CommitOp::create(e, ring), role);
  // The computing threads wait only where they need the sum.
  Block *block = last->getBlock();
  Operation *need = nullptr;
  for (Operation *user : chain.end.getUsers())
    if (user = block->findAncestorOpInBlock(*user);
        !need || user->isBeforeInBlock(need))
      need = user;
  if (need && !need->hasTrait<OpTrait::IsTerminator>())
    e.setInsertionPoint(need);
  Value slot = WaitOp::create(e, ring);
  auto fetch = FetchSumOp::create(e, type, slot, chain.end, chain.column);
  if (chain.isRefilled)
    ReleaseOp::create(e, ring);
  Value sum = fetch;
  if (!isAllZeros(initial))
    sum = type.getElementType().isInteger()
              ? e.add(initial, sum)
              : arith::AddFOp::create(e, initial, sum).getResult();
  Value end = chain.end;
  end.replaceAllUsesExcept(sum, fetch);

  for (GemmOp gemm : chain.gemms) {
    Emitter at(gemm);
    setRole(IssueGemmOp::create(at, gemm.getA(), gemm.getB(), acquire,
                                gemm.getAccMutable().get(), chain.column,
                                gemm.getTransposeA(), gemm.getTransposeB()),
            role);
    explain(gemm, Topic::Schedules,
            chain.depth > 1
                ? "a warp of its own issues this gemm, and starts the "
                  "next sum while this one is used"
                : "a warp of its own issues this gemm");
    gemm->replaceAllUsesWith(ValueRange(at.i1(true)));
    gemm.erase();
  }
}

void tiles::moveToIssuer(KernelOp kernel, const IssuePlan &plan, int64_t role) {
  SmallVector<HalvedOperand, 1> halves;
  if (kernel.getPairs() && kernel.getCluster()) {
    auto cluster = extractFromIntegerArrayAttr<int64_t>(*kernel.getCluster());
    halves = planPairs(getGrid(kernel), plan,
                       llvm::find(cluster, 2) - cluster.begin());
  }
  kernel.setPairs(!halves.empty());
  for (const SumChain &chain : plan.chains)
    moveChain(kernel, chain, role);
  llvm::for_each(halves, takeHalf);
  for (Operation *ring : plan.operandRings) {
    for (Operation *user : ring->getUsers())
      if (isa<WaitOp, ReleaseOp>(user))
        setRole(user, role);
    if (!halves.empty())
      deepen(kernel, cast<RingOp>(ring));
  }
}
