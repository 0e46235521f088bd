//===- Alignment.h - Which of a launch's kernels a call takes -------------===//

#ifndef TILEDIALECT_TRANSFORMS_ALIGNMENT_H
#define TILEDIALECT_TRANSFORMS_ALIGNMENT_H

#include "TileDialect/IR/TileOps.h"
#include "TileDialect/Transforms/Emitter.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::tiles {

/// The memrefs that some access could move in vectors. Others, such as a table
/// of scales, must not send a call to the fallback.
llvm::SetVector<Value> findVectorMemRefs(LaunchOp launch);

/// Whether a call can take the launch's main kernel.
Value emitIsAligned(Emitter &e, LaunchOp launch);

/// The attribute `tile.aligned` of `op`, or of the nearest op around it.
std::optional<bool> getPromisedAlignment(Operation *op);
void promiseAlignment(Operation *op, bool isAligned);

} // namespace mlir::tiles

#endif // TILEDIALECT_TRANSFORMS_ALIGNMENT_H
