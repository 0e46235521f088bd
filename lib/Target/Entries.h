//===- Entries.h - The functions that C can call --------------------------===//

#ifndef TILEDIALECT_LIB_TARGET_ENTRIES_H
#define TILEDIALECT_LIB_TARGET_ENTRIES_H

#include "TileDialect/Conversion/NVVMToPTX.h"
#include "TileDialect/Conversion/RuntimeABI.h"

namespace mlir::tiles {

struct Entry {
  LLVM::LLVMFuncOp function;
  Signature signature;
  /// The name in C.
  std::string symbol;
};

/// Why C cannot call a function of this type, or nothing if it can.
StringRef findObstacle(FunctionType type);

/// The public functions that C can call. There must be one at least.
FailureOr<SmallVector<Entry>> findEntries(ModuleOp lowered);

/// `text`, with an underscore for each character that C does not allow.
std::string toIdentifier(StringRef text);

/// The function that unloads a program's kernels and constants.
constexpr StringLiteral kDestructor = "tile.unload";

/// Compiles the host code, its entries and, if asked, their `TileLibrary`.
FailureOr<std::string> compileHost(ModuleOp lowered, const DeviceCode &code,
                                   bool withLibrary);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TARGET_ENTRIES_H
