//===- Tool.h - What the tools that compile have in common ------*- C++ -*-===//

#ifndef TILEDIALECT_DRIVER_TOOL_H
#define TILEDIALECT_DRIVER_TOOL_H

#include <string>

namespace mlir::tiles {

/// Makes an error of what LLVM cannot compile, where it would abort.
void exitOnFatalError();

/// The static runtime library, which lies beside the tools in a build tree and
/// in an installation.
std::string findRuntime(const char *argv0);

} // namespace mlir::tiles

#endif // TILEDIALECT_DRIVER_TOOL_H
