//===- SharedMemory.cpp - Placing buffers and barriers --------------------===//

#include "TileDialect/Planning/SharedMemory.h"

#include "FirstFit.h"
#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/Analysis/Storage.h"
#include "TileDialect/Layout/Hardware.h"
#include "TileDialect/Planning/TensorMemory.h"

using namespace mlir;
using namespace mlir::tiles;

namespace {
class Lifetimes {
public:
  explicit Lifetimes(KernelOp kernel) {
    kernel.walk([&](Operation *op, const WalkStage &stage) {
      if (stage.isBeforeAllRegions()) {
        spans[op].begin = static_cast<int64_t>(order.size());
        order.push_back(op);
      }
      spans[op].end = static_cast<int64_t>(order.size()) - 1;
    });
  }

  Lifetime get(BufferOp buffer) const {
    // Other agents use a kernel's top-level buffers at times of their own.
    if (isa<KernelOp>(buffer->getParentOp()))
      return {};
    Lifetime life{INT64_MAX, 0};
    for (OpOperand *use : getSharedUses(buffer)) {
      Operation *user = use->getOwner();
      // Only the program knows when such a store has read its source. No
      // barrier orders a send or a stash with the uses of other buffers.
      auto store = dyn_cast<AsyncStoreOp>(user);
      if ((store && store.getManual()) || isa<SendOp, StashOp>(user))
        return {};
      Lifetime span =
          spans.lookup(buffer->getBlock()->findAncestorOpInBlock(*user));
      life.begin = std::min(life.begin, span.begin);
      life.end = std::max({life.end, span.end, findCompletion(user)});
    }
    return life;
  }

private:
  /// Where an asynchronous op is sure to have finished with its tile.
  int64_t findCompletion(Operation *op) const {
    if (!isa<AsyncLoadOp, AsyncGemmOp>(op))
      return 0;
    auto load = dyn_cast<AsyncLoadOp>(op);
    const auto *end = llvm::find_if(
        llvm::drop_begin(order, spans.lookup(op).begin), [&](Operation *later) {
          if (auto wait = dyn_cast<WaitOp>(later))
            return load && wait.getRing() == load.getRing();
          auto await = dyn_cast<AwaitOp>(later);
          return !load && await && await.getPending() == 0;
        });
    return end - order.begin();
  }

  SmallVector<Operation *> order;
  DenseMap<Operation *, Lifetime> spans;
};
} // namespace

static SharedMemoryPlan place(KernelOp kernel, const Lifetimes *lifetimes) {
  SmallVector<BufferOp> buffers = collectOps<BufferOp>(kernel);
  auto getAlignment = [](BufferOp buffer) {
    return getSharedLayout(buffer.getType()).getAlignment();
  };
  sortByLargest(buffers, [&](BufferOp buffer) {
    return std::pair(getAlignment(buffer), getBufferBytes(buffer));
  });

  SharedMemoryPlan plan;
  FirstFit memory;
  for (BufferOp buffer : buffers) {
    int64_t bytes = getBufferBytes(buffer), alignment = getAlignment(buffer);
    int64_t offset = lifetimes ? memory.place(bytes, lifetimes->get(buffer),
                                              /*start=*/0, alignment)
                               : llvm::alignTo(plan.bytes, alignment);
    plan.items.push_back({buffer, bytes, offset});
    plan.bytes = std::max(plan.bytes, offset + bytes);
  }
  for (RingOp ring : collectOps<RingOp>(kernel)) {
    // Each slot has a barrier that says "full" and one that says "empty".
    int64_t bytes = 2 * static_cast<int64_t>(ring.getDepth()) * kMbarrierBytes;
    plan.items.push_back({ring, bytes, plan.bytes});
    plan.bytes += bytes;
  }
  plan.bytes += countTensorBarrierBytes(kernel);
  if (kernel.getParts())
    plan.bytes += kMeetingBytes;
  return plan;
}

SharedMemoryPlan tiles::planSharedMemory(KernelOp kernel) {
  SharedMemoryPlan plan = place(kernel, nullptr);
  if (plan.bytes <= kernel.getTarget().maxSharedBytes)
    return plan;
  Lifetimes lifetimes(kernel);
  plan = place(kernel, &lifetimes);
  plan.isCrowded = true;
  return plan;
}

int64_t tiles::countSlots(Value alloc, int64_t unstated) {
  int64_t slots = 1;
  for (OpOperand *use : getSharedUses(alloc))
    if (auto loop = use->getOwner()->getParentOfType<PipelineOp>();
        loop && isa<CopyOp>(use->getOwner()))
      slots = std::max(
          slots, static_cast<int64_t>(loop.getStages().value_or(unstated)));
  return slots;
}

int64_t tiles::estimateAllocated(Operation *kernel, int64_t unstated) {
  int64_t bytes = 0;
  kernel->walk([&](AllocOp alloc) {
    bytes += countSlots(alloc, unstated) * getTileBytes(alloc.getType());
  });
  return bytes;
}

int64_t tiles::estimateSpareShared(KernelOp kernel, int64_t unstated) {
  constexpr int64_t kReserve = 32 << 10;
  return kernel.getTarget().maxSharedBytes - kReserve -
         estimateAllocated(kernel, unstated);
}
