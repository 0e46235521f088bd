//===- DeviceCode.h - From lowered kernels to device code -----------------===//

#ifndef TILEDIALECT_CODEGEN_DEVICECODE_H
#define TILEDIALECT_CODEGEN_DEVICECODE_H

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringMap.h"

#include <string>

namespace mlir::tiles {

/// The PTX of all the kernels of a lowered program.
FailureOr<std::string> emitPtx(ModuleOp lowered);

/// Whether `assemblePtx` has a ptxas to run.
bool hasPtxas();

/// What ptxas gave each thread of a kernel.
struct RegisterUse {
  int64_t registers = 0;
  int64_t spilledBytes = 0;
};

/// Makes a cubin, and lists the `uses` by the kernels' names. Spills and
/// serialised wgmma are warnings at their kernel.
FailureOr<std::string>
assemblePtx(ModuleOp lowered, StringRef ptx,
            llvm::StringMap<RegisterUse> *uses = nullptr);

struct DeviceCode {
  std::string ptx;
  /// May be empty, and then the driver assembles the PTX when it loads it.
  std::string cubin;
  llvm::StringMap<RegisterUse> uses = {};
};

/// The PTX, and the cubin too if there is a ptxas.
FailureOr<DeviceCode> emitDeviceCode(ModuleOp lowered);

/// Replaces the kernels with a constant that holds `code`.
void embedDeviceCode(ModuleOp lowered, const DeviceCode &code);

} // namespace mlir::tiles

#endif // TILEDIALECT_CODEGEN_DEVICECODE_H
