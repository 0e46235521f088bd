//===- SinkLoads.cpp - Loading inputs as they are needed ------------------===//

#include "Distribute.h"
#include "TileDialect/Conversion/TileToNVGPU/Passes.h"

namespace mlir::tiles {
#define GEN_PASS_DEF_TILESINKLOADS
#include "TileDialect/Conversion/TileToNVGPU/Passes.h.inc"
} // namespace mlir::tiles

using namespace mlir;
using namespace mlir::tiles;

static bool isMovable(Operation &op) {
  return !op.getNumRegions() && op.getNumResults() && isMemoryEffectFree(&op);
}

/// Moves what `root` needs of `waiting` before it, depth first.
static void pullDown(Operation *root, DenseSet<Operation *> &waiting) {
  SmallVector<std::pair<Operation *, unsigned>> stack;
  root->walk<WalkOrder::PreOrder>([&](Operation *user) {
    for (stack.emplace_back(user, 0); !stack.empty();) {
      auto &[op, next] = stack.back();
      if (next < op->getNumOperands()) {
        Operation *source = op->getOperand(next++).getDefiningOp();
        if (waiting.erase(source))
          stack.emplace_back(source, 0);
        continue;
      }
      if (op != user)
        op->moveBefore(root);
      stack.pop_back();
    }
  });
}

/// ptxas would lift all the loads again, but it lifts none over a warp's
/// barrier.
static void separateBatches(llvm::iterator_range<Block::iterator> ops) {
  constexpr size_t kBatchRegisters = 16;
  size_t loaded = 0;
  for (Operation &op : ops) {
    if (isa<NVVM::SyncWarpOp>(op))
      loaded = 0;
    if (!isReadOnlyLoad(&op))
      continue;
    auto words = dyn_cast<LLVM::LLVMStructType>(op.getResult(0).getType());
    size_t registers = words ? words.getBody().size() : 1;
    if ((loaded += registers) > kBatchRegisters) {
      Emitter e(&op);
      ThreadBlock::syncWarp(e);
      loaded = registers;
    }
  }
}

static void sinkFrom(Block *block, Block::iterator begin) {
  auto ops = llvm::make_range(begin, block->end());
  Block::iterator first =
      llvm::find_if(ops, [](Operation &op) { return isReadOnlyLoad(&op); });
  if (first == block->end())
    return;
  // This op stays where it is, unlike the first load.
  Operation *before = first->getPrevNode();
  DenseSet<Operation *> waiting;
  for (Operation &op :
       llvm::make_early_inc_range(llvm::make_range(first, block->end()))) {
    if (isReadOnlyLoad(&op) || isMovable(op))
      waiting.insert(&op);
    else
      pullDown(&op, waiting);
  }
  // Nothing uses what still waits, and its operands may have moved past it.
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(*block)))
    if (waiting.contains(&op))
      op.erase();
  separateBatches(
      {before ? before->getIterator() : block->begin(), block->end()});
}

/// Whether the results of gemms are in registers after `op`.
static bool endsGemms(Operation *op) {
  auto wait = dyn_cast<NVVM::Tcgen05WaitOp>(op);
  return wait ? wait.getKind() == NVVM::Tcgen05WaitKind::LOAD
              : isa<NVVM::WgmmaWaitGroupSyncOp>(op);
}

/// Lowering emits a whole tile for one op before it starts on the next, and
/// ptxas moves loads up but not down. So an epilogue that loads a tile would
/// hold all of it beside the accumulator. This moves the read-only loads that
/// follow a block's gemms, and the arithmetic on them, down to their first
/// uses.
static void sinkEpilogueLoads(Operation *kernel) {
  llvm::MapVector<Block *, Operation *> lastWithGemms;
  kernel->walk([&](Operation *op) {
    if (endsGemms(op) || isa<LLVM::FMAOp>(op) || isMmaSync(op))
      for (; op != kernel; op = op->getParentOp())
        lastWithGemms[op->getBlock()] = op;
  });
  for (auto [block, gemms] : lastWithGemms) {
    sinkFrom(block, gemms->getIterator());
    // Only the program's own branches hold loads, and those are uniform.
    for (Operation &op :
         llvm::make_range(std::next(gemms->getIterator()), block->end()))
      if (auto branch = dyn_cast<scf::IfOp>(op))
        sinkFrom(branch.thenBlock(), branch.thenBlock()->begin());
  }
}

/// The registers that `op` loads from shared memory.
static int64_t countSharedWords(Operation *op) {
  auto load = dyn_cast<LLVM::LoadOp>(op);
  if (!load || load.getAddr().getType().getAddressSpace() !=
                   llvm::to_underlying(NVVM::NVVMMemorySpace::Shared))
    return 0;
  auto words = dyn_cast<VectorType>(load.getType());
  return words ? words.getNumElements() : 1;
}

/// The ops of a block that one of its `mma.sync`s needs.
static DenseSet<Operation *> findMmaInputs(Block &block) {
  DenseSet<Operation *> inputs;
  for (Operation &op : llvm::reverse(block))
    if (isMmaSync(&op) || inputs.contains(&op))
      for (Value operand : op.getOperands())
        inputs.insert(operand.getDefiningOp());
  return inputs;
}

/// Likewise moves the loads of a `tile.mma`'s operands down to the first of its
/// instructions that needs each.
static void sinkMatrixLoads(KernelOp kernel) {
  llvm::MapVector<Block *, bool> hasScalars;
  kernel->walk([&](Operation *op) {
    if (isa<LLVM::FMAOp>(op) || isMmaSync(op))
      hasScalars[op->getBlock()] |= isa<LLVM::FMAOp>(op);
  });
  for (auto [block, isScalar] : hasScalars) {
    // Nothing moves past another op with an effect, so what still waits there
    // goes just before it, after everything that it may use.
    SmallVector<Operation *> seen;
    DenseSet<Operation *> waiting;
    // What uses up one product must not wait behind the next.
    bool keepsUsers = !isScalar && kernel.getTarget().isPlannedForMma;
    DenseSet<Operation *> inputs = findMmaInputs(*block);
    for (Operation &op : llvm::make_early_inc_range(*block)) {
      if (isa<LLVM::FMAOp>(op) || isMmaSync(&op) ||
          (keepsUsers && isMovable(op) && !inputs.contains(&op))) {
        pullDown(&op, waiting);
      } else if (isa<NVVM::LdMatrixOp>(op) || isMovable(op) ||
                 (isScalar && countSharedWords(&op))) {
        seen.push_back(&op);
        waiting.insert(&op);
      } else {
        for (Operation *left : std::exchange(seen, {}))
          if (waiting.erase(left))
            left->moveBefore(&op);
      }
    }
  }
}

static bool isPackedWord(Type type) {
  auto parts = dyn_cast<VectorType>(type);
  return parts ? parts.getNumElements() * parts.getElementTypeBitWidth() == 32
               : type.isInteger(32);
}

/// Zero, but only at run time, and only once `result` has been computed.
static Value zeroAfter(Emitter &e, Value result) {
  Value zero = ThreadBlock::getHiddenZero(e);
  return e.mul(zero, e.createOrFold<LLVM::BitcastOp>(e.getI32Type(), result));
}

/// ptxas lifts loads from shared memory over any barrier, and starts all the
/// arithmetic that they feed at once. Only a dependence holds it back. So this
/// orders a run of such loads and pure ops by its results, and has each batch
/// of loads wait until the one before last has been packed into fewer
/// registers.
static void paceLoads(ArrayRef<Operation *> run, Operation *end) {
  constexpr int64_t kBatchRegisters = 8;
  int64_t words = 0;
  for (Operation *op : run)
    words += countSharedWords(op);
  if (words <= 2 * kBatchRegisters)
    return;
  Operation *before = run.front()->getPrevNode();
  DenseSet<Operation *> waiting(llvm::from_range, run);
  for (Operation *op : run) {
    if (llvm::any_of(op->getUsers(),
                     [&](Operation *user) { return waiting.contains(user); }) ||
        !waiting.erase(op))
      continue;
    op->moveBefore(end);
    pullDown(op, waiting);
  }

  DenseSet<Operation *> fed;
  Value latest, previous, delay;
  words = 0;
  for (Operation *op = before->getNextNode(); op != end;
       op = op->getNextNode()) {
    int64_t own = countSharedWords(op);
    if (!own) {
      if (llvm::none_of(op->getOperands(), [&](Value operand) {
            return fed.contains(operand.getDefiningOp());
          }))
        continue;
      fed.insert(op);
      if (isPackedWord(op->getResult(0).getType()))
        latest = op->getResult(0);
      continue;
    }
    fed.insert(op);
    Emitter e(op);
    if ((words += own) > kBatchRegisters) {
      words = own;
      if (Value result = std::exchange(previous, latest))
        delay = zeroAfter(e, result);
    }
    if (delay) {
      Value address = op->getOperand(0);
      op->setOperand(0, LLVM::GEPOp::create(e, address.getType(), e.getI8Type(),
                                            address, delay));
    }
  }
}

/// For a kernel whose loops of gemms leave few registers.
static void paceSharedLoads(Operation *kernel) {
  llvm::SetVector<Block *> blocks;
  kernel->walk([&](Operation *op) {
    if (endsGemms(op))
      blocks.insert(op->getBlock());
  });
  for (Block *block : blocks) {
    SmallVector<Operation *> run;
    for (Operation &op : llvm::make_early_inc_range(*block)) {
      if (run.empty() ? countSharedWords(&op) && op.getPrevNode()
                      : countSharedWords(&op) || isMovable(op))
        run.push_back(&op);
      else if (!run.empty())
        paceLoads(std::exchange(run, {}), &op);
    }
  }
}

static LogicalResult sinkLoads(KernelOp kernel) {
  if (kernel.getRecompute())
    paceSharedLoads(kernel);
  sinkMatrixLoads(kernel);
  sinkEpilogueLoads(kernel);
  return success();
}

namespace {
struct SinkLoadsPass : tiles::impl::TileSinkLoadsBase<SinkLoadsPass> {
  void runOnOperation() override {
    if (failed(transformKernels(getOperation(), Form::Distributed, sinkLoads)))
      signalPassFailure();
  }
};
} // namespace
