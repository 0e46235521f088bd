//===- Accesses.cpp - The memory that an op reads and writes --------------===//

#include "TileDialect/Analysis/Accesses.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tiles;

static bool isMemory(OpOperand *use) {
  return use && isa<SharedType, MemRefType>(use->get().getType());
}

SmallVector<MemoryAccess, 2> tiles::getAccesses(Operation *op) {
  SmallVector<MemoryAccess, 2> accesses;
  auto interface = dyn_cast<MemoryEffectOpInterface>(op);
  if (!interface)
    return accesses;
  SmallVector<MemoryEffects::EffectInstance, 4> effects;
  interface.getEffects(effects);
  auto async = dyn_cast<AsyncOpInterface>(op);
  bool adds =
      TypeSwitch<Operation *, bool>(op)
          .Case<StoreOp, AsyncStoreOp, StagedStoreOp>(
              [](auto store) { return store.getAdd(); })
          .Case([](AtomicOp atomic) {
            return atomic.getKind() == ReduceKind::Add && !atomic.getOld();
          })
          .Default(false);
  for (const MemoryEffects::EffectInstance &effect : effects) {
    auto *use = effect.getEffectValue<OpOperand *>();
    if (!isMemory(use))
      continue;
    bool writes = !isa<MemoryEffects::Read>(effect.getEffect());
    auto *known = llvm::find_if(accesses, [&](const MemoryAccess &access) {
      return access.use == use;
    });
    if (known == accesses.end())
      accesses.push_back(
          {use, async ? async.getAgent() : Agent::Threads, writes, adds});
    else
      known->writes |= writes;
  }
  return accesses;
}

bool tiles::isBefore(Operation *first, Operation *second) {
  while (!first->getParentOp()->isProperAncestor(second))
    first = first->getParentOp();
  while (second->getParentOp() != first->getParentOp())
    second = second->getParentOp();
  if (first->getBlock() == second->getBlock())
    return first->isBeforeInBlock(second);
  return first->getParentRegion()->getRegionNumber() <
         second->getParentRegion()->getRegionNumber();
}

LogicalResult tiles::checkAccessesAreKnown(Operation *op) {
  if (op->hasTrait<Internal>() ||
      isa<TmaStoreWaitOp, SplitOp, FoldOp, ScanOp>(op))
    return success();
  if (op->getNumRegions()) {
    if (isa<RegionBranchOpInterface>(op) &&
        op->hasTrait<OpTrait::HasRecursiveMemoryEffects>())
      return success();
    return op->emitOpError("has regions, but does not say how they run");
  }
  auto effects = getEffectsRecursively(op);
  if (effects &&
      llvm::all_of(*effects, [](const MemoryEffects::EffectInstance &effect) {
        return isa<MemoryEffects::Allocate>(effect.getEffect()) ||
               isMemory(effect.getEffectValue<OpOperand *>());
      }))
    return success();
  return op->emitOpError("does not say which of its operands it reads and "
                         "writes, so it cannot be synchronised");
}
