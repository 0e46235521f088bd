//===- CompileFile.h - What tile-compile does -----------------------------===//

#ifndef TILEDIALECT_DRIVER_COMPILEFILE_H
#define TILEDIALECT_DRIVER_COMPILEFILE_H

#include "TileDialect/Driver/Compiler.h"

namespace mlir::tiles {

struct LoweredVariant {
  const GpuTarget *target;
  OwningOpRef<ModuleOp> module;
  /// Unless it is there already, each output makes what it needs.
  std::optional<DeviceCode> code = {};
};
/// A program, lowered for each target that its options name.
using LoweredProgram = std::vector<LoweredVariant>;

/// The program must have work for a GPU. This takes the body of `module`.
FailureOr<LoweredProgram> lowerForOutput(ModuleOp module,
                                         const CompileOptions &options,
                                         Report *report = nullptr);

enum class Format { Ptx, Cubin, Object, SharedLibrary, Header };

/// `runtimePath` is the static runtime library, which a shared library needs.
FailureOr<std::string> emitOutput(const LoweredProgram &program, Format format,
                                  StringRef runtimePath);

struct CompileJob {
  std::string input;
  /// Its extension says what to write. Any of these may be empty.
  std::string output;
  std::string header;
  std::string report;
  std::string runtimePath;
  CompileOptions options;
  /// A file for the remarks, as YAML, and a pattern for their categories.
  std::string remarks;
  std::string remarksFilter;
};

/// Prints diagnostics to standard error. A failure changes no file.
LogicalResult compileFile(const CompileJob &job);

} // namespace mlir::tiles

#endif // TILEDIALECT_DRIVER_COMPILEFILE_H
