//===- Workarounds.h - What LLVM and ptxas would get wrong ----------------===//

#ifndef TILEDIALECT_LIB_CODEGEN_DEVICE_WORKAROUNDS_H
#define TILEDIALECT_LIB_CODEGEN_DEVICE_WORKAROUNDS_H

#include "llvm/IR/Module.h"

namespace mlir::tiles {

/// Assembly with side effects may be a barrier, or need its whole warp. MLIR
/// says neither, so LLVM could sink a load past it, or copy it into two
/// branches.
void pinAssembly(llvm::Module &module);

/// In PTX before 8.3, LLVM makes `unreachable` an exit. A switch that covers
/// all its values would then seem to ptxas to leave with a wgmma in flight.
void giveSwitchesDefaults(llvm::Module &module);

/// Leaves no constant of over 32 bits in a sum or an address. Its upper half
/// becomes a value that only the GPU knows.
void hideFarOffsets(llvm::Function &function);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CODEGEN_DEVICE_WORKAROUNDS_H
