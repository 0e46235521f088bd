//===- tile-run.cpp - Runs a program, and checks it -----------------------===//

#include "TileDialect/Checker/Run.h"
#include "TileDialect/Driver/Tool.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir::tiles;

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  exitOnFatalError();
  harness::CommandLine commandLine(
      "tile-run", "FILE.mlir",
      "Runs a tile or linalg program on a GPU, the "
      "simulator or the reference.");
  RunOptions options;
  options.addTo(commandLine);
  commandLine.addCheck([&](const std::string &) {
    return options.call.checkFiles(options.ptxPath);
  });
  auto run = [&](mlir::ModuleOp program) {
    harness::Result<Outcome> outcome = runProgram(program, options);
    if (outcome)
      outcome->launches.reportFallbacks();
    if (outcome && options.check)
      llvm::outs() << summarizeCheck(*outcome) << "\n";
    return outcome.getError();
  };
  return commandLine.run({argv + 1, argv + argc}, [&](const std::string &path) {
    return withProgram(path, run);
  });
}
