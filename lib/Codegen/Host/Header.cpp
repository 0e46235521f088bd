//===- Header.cpp - The C header of a compiled program --------------------===//

#include "Entries.h"
#include "TileDialect/Codegen/HostCode.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlir::tiles;

constexpr StringLiteral kRuntimeTypes =
#include "RuntimeTypes.inc"
    ;

/// The C type of a parameter, ready for its name to follow.
static std::string getCType(Type type) {
  if (isa<MemRefType>(type))
    return "const TileBuffer *";
  if (type.isF32())
    return "float ";
  if (type.isF64())
    return "double ";
  if (type.isInteger(1))
    return "bool ";
  bool isUnsigned = isa<FloatType>(type) || type.isUnsignedInteger();
  int64_t bits = tileGetElementBytes(*getRuntimeElement(type)) * CHAR_BIT;
  return (isUnsigned ? "uint" : "int") + std::to_string(bits) + "_t ";
}

/// The last underscore keeps a name clear of keywords, and of a caller's macros
/// such as `N`.
static SmallVector<std::string> getParameterNames(const Signature &signature) {
  SmallVector<std::string> names;
  llvm::StringSet<> taken;
  for (auto [index, given] : llvm::enumerate(signature.names)) {
    std::string name = toIdentifier(given);
    if (name.empty() || !llvm::isAlpha(name.front()))
      name.insert(0, "arg" + std::to_string(index));
    else
      name += '_';
    while (!taken.insert(name).second)
      name += std::to_string(index) + '_';
    names.push_back(name);
  }
  return names;
}

static void declare(raw_ostream &out, const Entry &entry) {
  const Signature &signature = entry.signature;
  SmallVector<std::string> names = getParameterNames(signature);
  for (auto [type, name, given, onHost] :
       llvm::zip(signature.type.getInputs(), names, signature.names,
                 signature.onHost)) {
    out << "/// " << (given.empty() ? name : toIdentifier(given)) << ": "
        << type;
    if (isa<MemRefType>(type))
      out << (onHost ? ", in host memory" : ", in device memory");
    else if (isa<FloatType>(type) && !type.isF32() && !type.isF64())
      out << ", as its bits";
    out << '\n';
  }
  const std::pair<StringRef, StringRef> forms[] = {
      {kCallPrefix, "void *stream"},
      {kSizePrefix, "int64_t *bytes"},
      {kLendPrefix, "void *workspace, int64_t bytes, void *stream"}};
  for (auto [prefix, last] : forms) {
    out << "TileStatus " << prefix << entry.name << '(';
    for (auto [type, name] : llvm::zip(signature.type.getInputs(), names))
      out << "\n    " << getCType(type) << name << ',';
    out << "\n    " << last << ");\n";
  }
  out << '\n';
}

FailureOr<std::string> tiles::emitHeader(ModuleOp lowered) {
  FailureOr<SmallVector<Entry>> entries = findEntries(lowered);
  if (failed(entries))
    return failure();
  std::string text;
  llvm::raw_string_ostream out(text);
  // Declarations may be repeated, so these need no guard.
  out << R"(// Written by tile-compile. Each tile_F queues its work on `stream`, a CUstream
// or a cudaStream_t. Null is the legacy default stream of the thread's context.
// tileWithWorkspace_F does the same, with its temporaries in the caller's device
// memory, of as many bytes as tileWorkspaceSize_F gives.

)" << kRuntimeTypes
      << "\n#include <stdbool.h>\n\n"
         "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n";
  for (const Entry &entry : *entries)
    declare(out, entry);
  out << "#ifdef __cplusplus\n}\n#endif\n";
  return text;
}
