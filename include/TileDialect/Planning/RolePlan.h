//===- RolePlan.h - Work that helpers take off the computing threads ------===//

#ifndef TILEDIALECT_PLANNING_ROLEPLAN_H
#define TILEDIALECT_PLANNING_ROLEPLAN_H

#include "TileDialect/Planning/Dependences.h"
#include "TileDialect/Planning/RingPlan.h"

namespace mlir::tiles {

/// Whether TMA does all the copies that run ahead, so one thread can start
/// them.
bool producerOnlyIssues(KernelOp kernel);

/// One of a producer's spare warps, which issues stores and waits for them.
class StoreWarp {
public:
  explicit StoreWarp(const KernelFacts &facts);

  /// Whether it could do these stores at any later time: nothing else touches
  /// their memory, and it can work out where they go.
  bool canTake(ArrayRef<Operation *> stores) const;

private:
  const KernelFacts &facts;
  bool isAvailable;
  llvm::MapVector<Value, SmallVector<Operation *>> users;
};

/// A tile that threads write and only TMA stores read. As a ring, it needs no
/// barrier, and no computing thread waits for the stores.
struct HandOver : AccessSpan {
  BufferOp buffer;
  SmallVector<AsyncStoreOp, 1> stores;
  /// Whether nothing in it survives from one fill to the next.
  bool isRewritten = false;
};

struct RolePlan {
  /// The threads that fill the early rings: none, one for TMA, or a warpgroup.
  int64_t producerThreads = 0;
  /// What the store warp serves.
  SmallVector<HandOver, 1> handOvers;
  /// Those from one early ring to another, for the warps that are left.
  SmallVector<RelayOp, 1> relays;
};

RolePlan planRoles(const KernelFacts &facts);

} // namespace mlir::tiles

#endif // TILEDIALECT_PLANNING_ROLEPLAN_H
