//===- Backend.h - Running LLVM's optimiser and back ends -----------------===//

#ifndef TILEDIALECT_CODEGEN_BACKEND_H
#define TILEDIALECT_CODEGEN_BACKEND_H

#include "mlir/IR/Location.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Passes/OptimizationLevel.h"
#include "llvm/Target/TargetMachine.h"

namespace mlir::tiles {

/// The target must have been initialised. The machine makes
/// position-independent code, and fuses only the operations whose flags allow
/// it.
FailureOr<std::unique_ptr<llvm::TargetMachine>>
createTargetMachine(Location loc, const llvm::Triple &triple, StringRef cpu,
                    StringRef features, llvm::CodeGenOptLevel level);

void setTarget(llvm::Module &module, const llvm::TargetMachine &machine);

void optimize(llvm::Module &module, llvm::TargetMachine &machine,
              llvm::OptimizationLevel level);

/// A context that keeps its errors, which would otherwise end the process. It
/// touches nothing of MLIR, and so may work on any thread.
class CodegenContext : public llvm::LLVMContext {
public:
  CodegenContext();

  std::string emit(llvm::Module &module, llvm::TargetMachine &machine,
                   llvm::CodeGenFileType type);
  /// Reports the first error so far, if there is one.
  LogicalResult check(Location loc) const;

private:
  std::string error;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_CODEGEN_BACKEND_H
