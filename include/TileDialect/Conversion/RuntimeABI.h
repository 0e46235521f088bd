//===- RuntimeABI.h - The compiler's side of the runtime's ABI ------------===//

#ifndef TILEDIALECT_CONVERSION_RUNTIMEABI_H
#define TILEDIALECT_CONVERSION_RUNTIMEABI_H

#include "TileDialect/Runtime/Backend.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

#include "TileDialect/Target/GpuTarget.h"
#include <optional>
#include <variant>

namespace mlir::tiles {

/// The runtime's name for a scalar type, if it has one.
std::optional<TileElement> getRuntimeElement(Type type);

/// `text`, with an underscore for each character that is no letter or digit.
std::string toIdentifier(StringRef text);

/// What a function's caller in C must know, after its types have been lowered.
struct Signature {
  FunctionType type;
  /// For each parameter, its `tile.name` or nothing.
  SmallVector<StringRef> names;
  /// For each parameter, whether host code touches its elements.
  SmallVector<bool> onHost;
};

void setSignature(Operation *function, const Signature &signature);
std::optional<Signature> getSignature(Operation *function);

/// The `gpu.module`s that hold our kernels.
SmallVector<gpu::GPUModuleOp> getKernelModules(ModuleOp module);

/// What a module of kernels is compiled for: Hopper, unless its target names
/// another that we know.
const GpuTarget &getTarget(gpu::GPUModuleOp kernels);
/// The same for the first of a program's.
const GpuTarget &getTarget(ModuleOp module);

/// The declaration of the `TileModule` that the launches refer to, or null.
LLVM::GlobalOp findModuleDeclaration(ModuleOp module);

/// Calls a function that is defined elsewhere, and declares it if need be. If
/// the name means something else already, that is reported.
FailureOr<Value> callExternal(ImplicitLocOpBuilder &builder,
                              SymbolTable &symbols, StringRef name, Type result,
                              ValueRange arguments);

/// Adds a private constant. `name` is made unique.
LLVM::GlobalOp addString(SymbolTable &symbols, Location loc, StringRef name,
                         StringRef text);

/// A field of one of the runtime's structures: a number, or the address of a
/// global, which may be null.
using Field = std::variant<int64_t, LLVM::GlobalOp>;

/// Adds a private variable that holds a structure. `name` is made unique.
LLVM::GlobalOp addStructure(SymbolTable &symbols, Location loc, StringRef name,
                            ArrayRef<Field> fields);

/// Makes a declared global into a private variable that holds a structure.
void defineStructure(LLVM::GlobalOp global, ArrayRef<Field> fields);

} // namespace mlir::tiles

#endif // TILEDIALECT_CONVERSION_RUNTIMEABI_H
