//===- PrepareKernels.h - Kernels that upstream can lower -----------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_KERNELSTONVVM_PREPAREKERNELS_H
#define TILEDIALECT_LIB_CONVERSION_KERNELSTONVVM_PREPAREKERNELS_H

#include "mlir/IR/BuiltinOps.h"

namespace mlir::tiles {

/// Makes each of our kernels an `llvm.func` with a name that PTX allows, and
/// leaves its body. A second call changes nothing.
LogicalResult convertKernelSignatures(ModuleOp module);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_KERNELSTONVVM_PREPAREKERNELS_H
