//===- Entries.cpp - The functions that C can call ------------------------===//

#include "Entries.h"

#include "TileDialect/IR/TileDialect.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"

using namespace mlir;
using namespace mlir::tiles;

StringRef tiles::findObstacle(FunctionType type) {
  if (type.getNumResults() != 0)
    return "it returns values; pass its results as memref arguments, as "
           "--buffer-results-to-out-params does, or write it on tensors";
  for (Type input : type.getInputs()) {
    Type scalar = isGlobalMemRef(input) ? getElementTypeOrSelf(input) : input;
    if (!getRuntimeElement(scalar))
      return "each parameter must be an integer, a float, or a ranked and "
             "strided memref of them";
  }
  return {};
}

/// Whether the lowered function takes the words that the runtime unpacks.
static bool matchesSignature(LLVM::LLVMFuncOp function, FunctionType type) {
  unsigned words = 0;
  for (Type input : type.getInputs()) {
    auto memref = dyn_cast<MemRefType>(input);
    words += memref ? MemRefDescriptor::getNumUnpackedValues(memref) : 1;
  }
  return !function.isExternal() && function.getNumArguments() == words;
}

FailureOr<SmallVector<Entry>> tiles::findEntries(ModuleOp lowered) {
  SmallVector<Entry> entries;
  llvm::StringMap<Location> symbols;
  LLVM::LLVMFuncOp refused;
  for (auto function : lowered.getOps<LLVM::LLVMFuncOp>()) {
    std::optional<Signature> signature = getSignature(function);
    if (!signature)
      continue;
    if (!findObstacle(signature->type).empty()) {
      refused = function;
      continue;
    }
    if (!matchesSignature(function, signature->type))
      return emitError(function.getLoc()) << "the function does not match its '"
                                          << TileDialect::kSignatureAttr << "'";
    std::string name = toIdentifier(function.getName());
    auto [other, isNew] = symbols.try_emplace(name, function.getLoc());
    if (!isNew) {
      InFlightDiagnostic error = emitError(function.getLoc())
                                 << "two functions would be named '"
                                 << kCallPrefix << name << "' in C; rename one";
      error.attachNote(other->second) << "this is the other";
      return error;
    }
    entries.push_back({function, std::move(*signature), std::move(name)});
  }
  if (entries.empty() && refused)
    return emitError(refused.getLoc())
           << "C cannot call '" << refused.getName()
           << "': " << findObstacle(getSignature(refused)->type);
  if (entries.empty())
    return emitError(lowered.getLoc(), "there is no public function to call");
  return entries;
}
