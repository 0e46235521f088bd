//===- tile-tune.cpp - Searches for a program's fastest schedule ----------===//

#include "TileDialect/Checker/Run.h"
#include "TileDialect/Driver/Tool.h"
#include "TileDialect/Tuner/Tune.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir::tiles;

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  exitOnFatalError();
  harness::CommandLine commandLine(
      "tile-tune", "FILE.mlir",
      "Searches for the fastest schedule of a tile or linalg program.");
  TuneOptions options;
  options.runtimePath = findRuntime(argv[0]);
  options.addTo(commandLine);
  return commandLine.run({argv + 1, argv + argc}, [&](const std::string &path) {
    options.input = path;
    return withProgram(
        path, [&](mlir::ModuleOp program) { return tune(program, options); });
  });
}
