//===- KernelPass.h - What every pass over kernels uses -------------------===//

#ifndef TILEDIALECT_TRANSFORMS_KERNELPASS_H
#define TILEDIALECT_TRANSFORMS_KERNELPASS_H

#include "TileDialect/Analysis/Buffers.h"
#include "TileDialect/IR/Remarks.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::tiles {

/// Reports, at `op`, that the pass of this name must run first.
LogicalResult reportMissingPass(Operation *op, StringRef name);

/// Reports a launch, or a kernel that has not reached `form`, within `root`.
LogicalResult checkKernelsReached(Operation *root, Form form);

/// Reports a gemm whose operands no instruction takes yet.
LogicalResult checkGemmsAreRepaired(KernelOp kernel);
/// Reports a copy that has no instruction yet.
LogicalResult checkCopiesArePlanned(KernelOp kernel);
/// Reports what a kernel lacks before its schedules can be planned.
LogicalResult checkIsReadyToSchedule(KernelOp kernel);

/// Runs `transform` on each kernel in the form `from`, and leaves it in the
/// form `to`. It skips those that are further on.
LogicalResult transformKernels(Operation *root, Form from, Form to,
                               function_ref<LogicalResult(KernelOp)> transform);
/// The same for a pass that works within a form.
inline LogicalResult
transformKernels(Operation *root, Form form,
                 function_ref<LogicalResult(KernelOp)> transform) {
  return transformKernels(root, form, form, transform);
}

/// Gives a kernel, or another launch, the schedule attributes of `launch`.
void copyScheduleAttrs(LaunchOp launch, Operation *to);

/// The block that the computing threads run.
Block &getConsumerBlock(KernelOp kernel);
/// Their grid, or null once it is mapped.
GridOp getGrid(KernelOp kernel);
/// Whether that grid may have more blocks than the GPU has SMs.
bool mayFillGpu(KernelOp kernel);

/// Erases the unused pure ops within `root`, and those that `isUnwanted` picks.
void eraseDeadOps(Operation *root,
                  function_ref<bool(Operation *)> isUnwanted = {});

/// Equal for regions that differ only in their values and locations.
llvm::hash_code hashStructure(Region &region);

} // namespace mlir::tiles

#endif // TILEDIALECT_TRANSFORMS_KERNELPASS_H
