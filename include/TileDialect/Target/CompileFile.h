//===- CompileFile.h - What tile-compile does -----------------------------===//

#ifndef TILEDIALECT_TARGET_COMPILEFILE_H
#define TILEDIALECT_TARGET_COMPILEFILE_H

#include "TileDialect/Target/Compiler.h"

namespace mlir::tiles {

struct CompileJob {
  std::string input;
  /// Its extension says what to write. Either of these may be empty.
  std::string output;
  std::string header;
  /// The static runtime library, which a shared library needs.
  std::string runtimePath;
  CompileOptions options;
};

/// Prints diagnostics to standard error. A failure changes no file.
LogicalResult compileFile(const CompileJob &job);

} // namespace mlir::tiles

#endif // TILEDIALECT_TARGET_COMPILEFILE_H
