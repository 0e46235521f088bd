//===- SinkLoads.cpp - Loading an epilogue's inputs as they are needed ----===//

#include "SinkLoads.h"

#include "Words.h"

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
    if (!isReadOnlyLoad(&op))
      continue;
    auto words = dyn_cast<LLVM::LLVMStructType>(op.getResult(0).getType());
    size_t registers = words ? words.getBody().size() : 1;
    if ((loaded += registers) > kBatchRegisters) {
      Emitter e(&op);
      Device::syncWarp(e);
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
  separateBatches(
      {before ? before->getIterator() : block->begin(), block->end()});
}

void tiles::sinkEpilogueLoads(Operation *kernel) {
  llvm::MapVector<Block *, Operation *> lastWithGemms;
  kernel->walk([&](Operation *op) {
    if (isa<NVVM::WgmmaWaitGroupSyncOp, NVVM::MmaOp>(op))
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

void tiles::sinkMatrixLoads(Operation *kernel) {
  llvm::SetVector<Block *> blocks;
  kernel->walk([&](NVVM::MmaOp mma) { blocks.insert(mma->getBlock()); });
  for (Block *block : blocks) {
    // Nothing moves past another op with an effect, so what still waits there
    // goes just before it, after everything that it may use.
    SmallVector<Operation *> seen;
    DenseSet<Operation *> waiting;
    for (Operation &op : llvm::make_early_inc_range(*block)) {
      if (isa<NVVM::MmaOp>(op)) {
        pullDown(&op, waiting);
      } else if (isa<NVVM::LdMatrixOp>(op) || isMovable(op)) {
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
