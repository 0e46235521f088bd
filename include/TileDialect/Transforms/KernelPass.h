//===- KernelPass.h - What every pass over kernels uses -------------------===//

#ifndef TILEDIALECT_TRANSFORMS_KERNELPASS_H
#define TILEDIALECT_TRANSFORMS_KERNELPASS_H

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/IR/Remarks.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::tiles {

/// Reports a launch or a kernel within `root` that has not been through
/// `stage`.
LogicalResult checkKernelsReached(Operation *root, Stage stage);

/// Runs `transform` on each kernel that is ready for `stage`, and records that.
/// A kernel that is not yet ready is an error.
LogicalResult advanceKernels(Operation *root, Stage stage,
                             function_ref<LogicalResult(KernelOp)> transform);

/// The block that the computing threads run.
Block &getConsumerBlock(KernelOp kernel);
/// Their grid, until it is mapped.
GridOp getGrid(KernelOp kernel);

/// Erases the unused pure ops within `root`.
void eraseDeadOps(Operation *root);

} // namespace mlir::tiles

#endif // TILEDIALECT_TRANSFORMS_KERNELPASS_H
