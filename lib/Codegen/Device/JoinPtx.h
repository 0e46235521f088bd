//===- JoinPtx.h - One file of PTX from several -----------------*- C++ -*-===//

#ifndef TILEDIALECT_LIB_CODEGEN_DEVICE_JOINPTX_H
#define TILEDIALECT_LIB_CODEGEN_DEVICE_JOINPTX_H

#include "mlir/Support/LLVM.h"

#include <string>

namespace mlir::tiles {

/// Joins files that LLVM wrote for one target. They may repeat the declaration
/// of an external variable, but no other name.
std::string joinPtx(ArrayRef<std::string> parts);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CODEGEN_DEVICE_JOINPTX_H
