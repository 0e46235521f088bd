//===- Compiler.h - From a program to code that runs ----------------------===//
//
// Every failure is reported as a diagnostic on the module's context.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_DRIVER_COMPILER_H
#define TILEDIALECT_DRIVER_COMPILER_H

#include "TileDialect/Codegen/HostCode.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <memory>
#include <string>

namespace llvm {
class MemoryBuffer;
class SourceMgr;
} // namespace llvm

namespace mlir::tiles {

class Report;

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
/// The same, with the text in `sources`.
LogicalResult withParsedProgram(StringRef path, llvm::SourceMgr &sources,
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
  /// The SMs to plan for, or 0 for the target's own.
  uint64_t sms = 0;
  /// What `-D` gives: each is NAME=VALUE.
  std::vector<std::string> defines = {};
  /// More options of `--tensors-to-tile`.
  bool tf32x3 = false, assumeAligned = false;
  std::vector<std::string> bounds = {};
};

/// Gives the program's parameters their values, and takes those out of
/// `options`.
LogicalResult specializeProgram(ModuleOp module, CompileOptions &options);

/// Lowers a program, or the IR from between any two passes, until its host code
/// and its kernels are all in the LLVM dialect.
LogicalResult lowerProgram(ModuleOp module, const CompileOptions &options,
                           Report *report = nullptr);

} // namespace mlir::tiles

#endif // TILEDIALECT_DRIVER_COMPILER_H
