//===- tile-opt.cpp - mlir-opt with the tile dialect ----------------------===//

#include "TileDialect/Conversion/TensorsToMemRefs/TorchOps.h"
#include "TileDialect/Pipelines/Registration.h"
#include "TileDialect/Support/Files.h"
#include "TileDialect/Transforms/Passes.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;

namespace {
struct RunPipeline : PassWrapper<RunPipeline, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RunPipeline)

  explicit RunPipeline(const OpPassManager &passes) : passes(passes) {}
  void getDependentDialects(DialectRegistry &registry) const override {
    passes.getDependentDialects(registry);
  }
  void runOnOperation() override {
    if (failed(runPipeline(passes, getOperation())))
      signalPassFailure();
  }

  OpPassManager passes;
};
} // namespace

static LogicalResult report(const std::string &message) {
  if (!message.empty())
    llvm::WithColor::error() << message << '\n';
  return success(message.empty());
}

static LogicalResult optimize(int argc, char **argv,
                              DialectRegistry &registry) {
  llvm::cl::list<std::string> defines(
      "D", llvm::cl::Prefix, llvm::cl::value_desc("NAME=VALUE"),
      llvm::cl::desc("Set a parameter, before any pass runs"));
  auto [input, output] = registerAndParseCLIOptions(
      argc, argv, "Tile optimizer driver\n", registry);
  if (failed(report(tile::checkOutputs({output}, {input}))))
    return failure();
  auto config = MlirOptMainConfig::createFromCLOptions();
  if ((output == "-" && defines.empty()) || config.shouldShowDialects() ||
      config.shouldListPasses())
    return MlirOptMain(argc, argv, input, output, registry);
  if (!defines.empty())
    config.setPassPipelineSetupFn([&, given = config](PassManager &passes) {
      // A textual pipeline would replace whatever its manager holds.
      PassManager asked(passes.getContext(), passes.getOpAnchorName(),
                        PassManager::Nesting::Implicit);
      if (failed(given.setupPassPipeline(asked)))
        return failure();
      passes.addPass(tiles::createTileSpecialize({llvm::to_vector(defines)}));
      passes.addPass(std::make_unique<RunPipeline>(asked));
      return success();
    });

  // Upstream would empty the file first, and delete it after a failure.
  llvm::InitLLVM init(argc, argv);
  std::string whyNot, text;
  std::unique_ptr<llvm::MemoryBuffer> buffer = openInputFile(input, &whyNot);
  if (!buffer)
    return report(whyNot);
  llvm::raw_string_ostream stream(text);
  if (failed(MlirOptMain(stream, std::move(buffer), registry, config)))
    return failure();
  return report(tile::writeOutputs({{output, text}}));
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  tiles::registerTileDialects(registry);
  registry.insert<tiles::torch::TorchDialect>();
  registerAllPasses();
  tiles::registerTilePasses();
  return asMainReturnCode(optimize(argc, argv, registry));
}
