//===- ScalarToLLVM.h - The lowering that host and device code share ------===//

#ifndef TILEDIALECT_CONVERSION_SCALARTOLLVM_H
#define TILEDIALECT_CONVERSION_SCALARTOLLVM_H

#include "mlir/IR/SymbolTable.h"

namespace mlir {
class LLVMTypeConverter;
class RewritePatternSet;

namespace tiles {

enum class Processor { Host, Device };

/// Rewrites the `arith` and `math` ops under `root` that LLVM cannot compile,
/// or would compile inexactly or slowly. The library functions that this needs
/// are declared in `symbols`.
LogicalResult expandArithmetic(Operation *root, Processor processor,
                               SymbolTable &symbols);

/// Converts `roots` to the LLVM dialect, with upstream's patterns for scalars,
/// short vectors, memrefs and control flow, and with the caller's `patterns`.
/// An op that is left over is an error.
LogicalResult convertScalarCode(ArrayRef<Operation *> roots,
                                const LLVMTypeConverter &converter,
                                RewritePatternSet patterns);

} // namespace tiles
} // namespace mlir

#endif // TILEDIALECT_CONVERSION_SCALARTOLLVM_H
