//===- tile-pack.cpp - tile-run --check, saved for a GPU ------------------===//

#include "Pack.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir::tiles;

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  harness::CommandLine commandLine(
      "tile-pack", "FILE.mlir",
      "Checks a program as tile-run does, and adds the run to a pack.");
  RunOptions options;
  options.check = true;
  options.device.kind = "sim";
  options.addTo(commandLine);
  std::string folder = ".";
  std::string name;
  commandLine.addText("--pack", "FOLDER", "The pack to add to", folder);
  commandLine.addText("--name", "NAME", "What tile-replay calls the case",
                      name);
  options.expectsAnyDevice = true;
  auto pack = [&](mlir::ModuleOp program) {
    harness::Result<Outcome> outcome = runProgram(program, options);
    if (!outcome)
      return outcome.getError();
    llvm::outs() << summarizeCheck(*outcome) << "\n";
    name += " @" + outcome->entry;
    for (const std::string &spec : options.call.recipe.specs)
      name += " " + spec;
    return addToPack(folder, name, program, options, *outcome);
  };
  return commandLine.run({argv + 1, argv + argc}, [&](const std::string &path) {
    return withProgram(path, pack);
  });
}
