//===- Entries.h - The functions that C can call --------------------------===//

#ifndef TILEDIALECT_LIB_CODEGEN_HOST_ENTRIES_H
#define TILEDIALECT_LIB_CODEGEN_HOST_ENTRIES_H

#include "TileDialect/Codegen/HostCode.h"
#include "TileDialect/Conversion/RuntimeABI.h"

namespace mlir::tiles {

struct Entry {
  LLVM::LLVMFuncOp function;
  Signature signature;
  /// The function's name, as an identifier.
  std::string name;
};

/// What precedes that name in C: to call the function, to ask for the size of
/// its workspace, and to call it with one. No name can give another's symbol,
/// or one of C's keywords or of its library.
constexpr StringLiteral kCallPrefix = "tile_";
constexpr StringLiteral kSizePrefix = "tileWorkspaceSize_";
constexpr StringLiteral kLendPrefix = "tileWithWorkspace_";

/// The public functions that C can call. There must be one at least.
FailureOr<SmallVector<Entry>> findEntries(ModuleOp lowered);

/// The function that unloads a program's kernels and constants.
constexpr StringLiteral kDestructor = "tile.unload";

/// Registers LLVM's back end for this machine, once.
void initializeHostTarget();

enum class HostKind {
  /// The C entries alone, since several objects may be linked together.
  Object,
  /// Their `TileLibrary` too.
  InProcess,
  /// And their TVM-FFI functions.
  SharedLibrary
};

FailureOr<std::string> compileHost(ArrayRef<Variant> variants, HostKind kind);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CODEGEN_HOST_ENTRIES_H
