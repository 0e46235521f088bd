//===- RolePlan.cpp - Work that helpers take off the computing threads ----===//

#include "TileDialect/Planning/RolePlan.h"
#include "TileDialect/Analysis/Accesses.h"
#include "TileDialect/Analysis/Slice.h"

using namespace mlir;
using namespace mlir::tiles;

bool tiles::producerOnlyIssues(KernelOp kernel) {
  return llvm::all_of(collectOps<AsyncLoadOp>(kernel), [](AsyncLoadOp load) {
    return isTma(load.getMethod()) || !isEarlyFill(load);
  });
}

StoreWarp::StoreWarp(const KernelFacts &facts) : facts(facts) {
  KernelOp kernel = facts.kernel;
  // A ring's tile lives for the whole kernel, and all teams would share it.
  isAvailable = kernel.getWarpSpecialize() == true &&
                kernel.getTeamCount() == 1 && !facts.isCrowded &&
                !kernel.getParts() && producerOnlyIssues(kernel);
  kernel.walk([&](Operation *op) {
    for (const MemoryAccess &access : getAccesses(op))
      if (access.isGlobal())
        users[access.use->get()].push_back(op);
  });
}

bool StoreWarp::canTake(ArrayRef<Operation *> stores) const {
  if (!isAvailable)
    return false;
  for (Operation *store : stores) {
    for (const auto &[memref, ops] : users)
      if (mayAlias(memref, cast<WindowOpInterface>(store).getMemory()) &&
          !llvm::all_of(ops, [&](Operation *op) {
            return llvm::is_contained(stores, op);
          }))
        return false;
  }
  Slice slice(*KernelOp(facts.kernel).getBody(), stores,
              /*followsTiles=*/false);
  return llvm::all_of(slice.getOps(), [&](Operation *op) {
    return !isa<HeldOp>(op) &&
           llvm::none_of(getAccesses(op), [&](const MemoryAccess &access) {
             return access.isGlobal() && !access.writes &&
                    facts.writes.mayWrite(access.use->get()) &&
                    !llvm::is_contained(stores, op);
           });
  });
}

static std::optional<HandOver> findHandOver(BufferOp buffer) {
  SmallVector<OpOperand *> uses = getSharedUses(buffer);
  if (uses.empty())
    return std::nullopt;
  Block *block = findCommonBlock(uses);
  HandOver found;
  found.buffer = buffer;
  for (OpOperand *use : uses) {
    Operation *user = use->getOwner(),
              *op = block->findAncestorOpInBlock(*user);
    bool writes = isa<StoreOp>(user);
    if (auto store = dyn_cast<AsyncStoreOp>(user);
        store && isTma(store.getMethod()) && !store.getManual())
      found.stores.push_back(store);
    else if (!writes)
      return std::nullopt;
    found.isRewritten |=
        writes && op == user && use->get() == buffer.getResult();
    found.add(op, writes);
  }
  if (!found.firstWrite || !found.firstRead ||
      !found.lastWrite->isBeforeInBlock(found.firstRead))
    return std::nullopt;
  return found;
}

RolePlan tiles::planRoles(const KernelFacts &facts) {
  KernelOp kernel = facts.kernel;
  RolePlan plan;
  if (kernel.getWarpSpecialize() != true)
    return plan;
  plan.producerThreads = producerOnlyIssues(kernel) ? 1 : kWarpgroupThreads;
  StoreWarp storeWarp(facts);
  for (BufferOp buffer : collectOps<BufferOp>(kernel)) {
    std::optional<HandOver> found = findHandOver(buffer);
    if (found &&
        (kernel.getPersistent() == true ||
         found->firstWrite->getParentOfType<LoopLikeOpInterface>()) &&
        storeWarp.canTake(llvm::to_vector_of<Operation *>(found->stores)))
      plan.handOvers.push_back(*found);
  }
  for (RelayOp relay : collectOps<RelayOp>(kernel))
    if (getRingOf(relay.getSource()) && getRingOf(relay.getTarget()))
      plan.relays.push_back(relay);
  return plan;
}
