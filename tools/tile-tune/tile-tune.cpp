//===- tile-tune.cpp - Searches for a program's fastest schedule ----------===//

#include "TileDialect/Run/Run.h"
#include "TileDialect/Support/Config.h"
#include "TileDialect/Tune/Tune.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"

using namespace mlir::tiles;

/// The runtime lies beside the tools, in a build tree and in an installation.
static std::string findRuntime(const char *argv0) {
  std::string self = llvm::sys::fs::getMainExecutable(
      argv0, reinterpret_cast<void *>(&findRuntime));
  auto getPath = [&](llvm::StringRef folder) {
    return (llvm::sys::path::parent_path(self) + "/" + folder +
            "/libTileRuntime.a")
        .str();
  };
  std::string installed = getPath(kInstalledLibraries);
  return llvm::sys::fs::exists(installed) ? installed : getPath("../lib");
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  runner::CommandLine commandLine(
      "tile-tune", "FILE.mlir",
      "Searches for the fastest schedule of a tile or linalg program.");
  TuneOptions options;
  options.runtimePath = findRuntime(argv[0]);
  options.addTo(commandLine);
  return commandLine.run({argv + 1, argv + argc}, [&](const std::string &path) {
    return withProgram(
        path, [&](mlir::ModuleOp program) { return tune(program, options); });
  });
}
