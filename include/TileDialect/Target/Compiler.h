//===- Compiler.h - From a program to code that runs ----------------------===//
//
// Every failure is reported as a diagnostic on the module's context.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_TARGET_COMPILER_H
#define TILEDIALECT_TARGET_COMPILER_H

#include "TileDialect/Conversion/NVVMToPTX.h"
#include "TileDialect/Runtime/Library.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <memory>
#include <string>

namespace llvm {
class MemoryBuffer;
class SourceMgr;
namespace orc {
class LLJIT;
} // namespace orc
} // namespace llvm

namespace mlir::tiles {

/// Adds every dialect and interface that a program may need on its way to code.
void registerCompilerDialects(DialectRegistry &registry);

/// A context with those, and with one thread.
std::unique_ptr<MLIRContext> createCompilerContext();

/// Reads text or bytecode. The text is left in `sources`, for a
/// `SourceMgrDiagnosticHandler` to quote.
OwningOpRef<ModuleOp> readProgram(std::unique_ptr<llvm::MemoryBuffer> buffer,
                                  llvm::SourceMgr &sources,
                                  MLIRContext &context);
/// The same from a file, or from standard input if `path` is "-".
OwningOpRef<ModuleOp> readProgram(StringRef path, llvm::SourceMgr &sources,
                                  MLIRContext &context);

/// Reads a program into a new context, and calls `body` with the diagnostics
/// going to standard error.
LogicalResult withParsedProgram(StringRef path,
                                function_ref<LogicalResult(ModuleOp)> body);

struct CompileOptions {
  std::string arch = "sm_90a";
  /// Whether passes say what they chose, in remarks.
  bool explain = false;
  /// Whether the IR is verified after each pass, and not only after the last.
  bool verifyEach = false;
  /// The options of `--tensors-to-tile`.
  bool tf32 = false, strictMath = false;
  std::string entryName = {};
};

/// Lowers a program, or the IR from between any two passes, until its host code
/// and its kernels are all in the LLVM dialect.
LogicalResult lowerProgram(ModuleOp module, const CompileOptions &options);

/// A C header that declares the entry of each public function.
FailureOr<std::string> emitHeader(ModuleOp lowered);

/// An object file with those entries, to be linked with the runtime.
FailureOr<std::string> emitObject(ModuleOp lowered, const DeviceCode &code);

/// A shared library with those entries, a `TileLibrary`, and a private copy of
/// the runtime, which is taken from the static library at `runtimePath`.
FailureOr<std::string> emitSharedLibrary(ModuleOp lowered,
                                         const DeviceCode &code,
                                         StringRef runtimePath);

/// A program's host code, compiled into this process.
class LoadedProgram {
public:
  /// `code` need not be the compiler's own, but must have the same kernels.
  static FailureOr<std::unique_ptr<LoadedProgram>> load(ModuleOp lowered,
                                                        const DeviceCode &code);
  /// The same in two steps, which may be in different processes.
  static FailureOr<std::string> compile(ModuleOp lowered,
                                        const DeviceCode &code);
  static FailureOr<std::unique_ptr<LoadedProgram>> load(Location loc,
                                                        StringRef object);
  ~LoadedProgram();

  /// The same table that a shared library exports. It lives as long as this.
  const TileLibrary &getLibrary() const { return *library; }

private:
  LoadedProgram();

  std::unique_ptr<llvm::orc::LLJIT> jit;
  const TileLibrary *library = nullptr;
};

} // namespace mlir::tiles

#endif // TILEDIALECT_TARGET_COMPILER_H
