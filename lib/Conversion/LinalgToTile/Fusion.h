//===- Fusion.h - Linalg ops that can share a launch ----------------------===//
//
// One op, the root, gives the loops. The other ops of its group work element by
// element on the root's output, so a tile of that output is all that they need.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_FUSION_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_FUSION_H

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace mlir::tiles {

/// The element of a memref that each point of the root's loops touches.
struct Access {
  Value memory;
  /// Sums of a constant and multiples of loops, none of them negative.
  SmallVector<AffineExpr> indices;

  MemRefType getType() const { return cast<MemRefType>(memory.getType()); }
  bool dependsOn(unsigned loop) const;
  bool operator==(const Access &other) const {
    return memory == other.memory && indices == other.indices;
  }
};

/// The multiple of `loop` in an index. With no loop, its constant.
int64_t getCoefficient(AffineExpr index, std::optional<unsigned> loop);

/// An op of a group.
struct Member {
  mutable linalg::LinalgOp op;
  /// For each of its loops, the root's loop that it runs with.
  SmallVector<AffineExpr> loops;

  Access getAccess(OpOperand &operand) const;
  Access getOutput(int64_t index = 0) const;
  SmallVector<Access> getOutputs() const;
  /// Those of its operands whose elements its body uses.
  SmallVector<Access> getReads() const;
  /// Whether it sets its output to the constant 0.
  bool writesZero() const;
};

struct Group {
  /// Gives a reduction's output its first value.
  std::optional<Member> initializer;
  Member root;
  SmallVector<Member> consumers;
  /// The outputs that something outside the group may read.
  SmallVector<Access> results;
  /// Those that lie among the members, and must come after the launch.
  SmallVector<Operation *> deallocs;

  /// In program order. The launch takes the place of the last.
  SmallVector<Member> getMembers() const;
  SmallVector<Access> getAccesses() const;
  bool usesLoopIndices() const;
};

/// Says why no launch can express `op`, or is empty.
std::string getObstacle(Operation *op);

/// Makes a member of an op that has no obstacle, with loops of its own.
Member asRoot(linalg::LinalgOp op);

/// Gathers the ops that fuse with `root`, which has no obstacle.
Group formGroup(linalg::LinalgOp root);

/// Whether `op` must keep its place relative to code that reads and writes
/// these memrefs.
bool conflicts(Operation *op, ArrayRef<Value> reads, ArrayRef<Value> writes);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_FUSION_H
