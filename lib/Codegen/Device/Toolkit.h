//===- Toolkit.h - Finding the parts of the CUDA Toolkit ------------------===//

#ifndef TILEDIALECT_LIB_CODEGEN_DEVICE_TOOLKIT_H
#define TILEDIALECT_LIB_CODEGEN_DEVICE_TOOLKIT_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace mlir::tiles {

std::optional<std::string> findPtxas();
std::optional<std::string> findLibdevice();

/// Ends a message about a part that is missing. An older ptxas takes our PTX,
/// but not `--split-compile`.
constexpr llvm::StringLiteral kToolkitAdvice =
    "install CUDA Toolkit 12.8 or later (or conda-forge's cuda-nvcc-tools), "
    "and put its bin folder on PATH or set CUDA_HOME";

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CODEGEN_DEVICE_TOOLKIT_H
