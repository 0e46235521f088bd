//===- Slice.h - What some ops need, through control flow -----------------===//

#ifndef TILEDIALECT_ANALYSIS_SLICE_H
#define TILEDIALECT_ANALYSIS_SLICE_H

#include "TileDialect/IR/ScheduledOps.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::tiles {

/// The operands of `op`, and what its regions use from outside.
llvm::SetVector<Value> getInputs(Operation *op);

/// Calls `visit` with each operand that the regions of `op` hand on, and each
/// argument or result that it may become.
void forEachForwarding(Operation *op,
                       function_ref<void(OpOperand &, Value)> visit);

/// The ops and values within a block that some roots there need in order to
/// run. A loop or a branch is needed only with those of its values that are.
class Slice {
public:
  /// Without `followsTiles`, it leaves out what makes the roots' register
  /// tiles.
  Slice(Block &block, ArrayRef<Operation *> roots, bool followsTiles = true);
  Slice(Block &block, function_ref<bool(Operation *)> isRoot);

  ArrayRef<Operation *> getOps() const { return ops.getArrayRef(); }
  bool contains(Value value) const { return values.contains(value); }

  /// Clones the slice, in the block's order.
  void clone(OpBuilder &builder, IRMapping &mapping) const {
    clone(builder, scope, mapping);
  }

private:
  void keep(Operation *op);
  void close();
  void clone(OpBuilder &builder, Block &block, IRMapping &mapping) const;
  /// Whether a copy of its op must have this operand.
  bool isKept(OpOperand &use) const;

  Block &scope;
  llvm::SetVector<Operation *> ops;
  llvm::SetVector<Value> values;
  DenseMap<OpOperand *, SmallVector<Value, 2>> targets;
  DenseMap<Value, SmallVector<OpOperand *, 2>> sources;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_ANALYSIS_SLICE_H
