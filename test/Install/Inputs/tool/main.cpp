//===- main.cpp - Lowers a file of linalg to NVVM -------------------------===//

#include "TileDialect/Conversion/LinalgToTile/Passes.h"
#include "TileDialect/IR/TileOps.h"
#include "TileDialect/Pipelines/Pipelines.h"
#include "TileDialect/Pipelines/Registration.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

int main(int argc, char **argv) {
  DialectRegistry registry;
  registerAllDialects(registry);
  tiles::registerTileDialects(registry);
  MLIRContext context(registry);
  OwningOpRef<ModuleOp> module =
      parseSourceFile<ModuleOp>(argv[argc - 1], &context);

  PassManager front(&context), back(&context);
  front.addPass(tiles::createLinalgToTile());
  tiles::buildTileToNVVMPipeline(back);
  if (!module || failed(front.run(*module)))
    return 1;
  module->walk([](tiles::GemmOp gemm) {
    llvm::outs() << "// found " << gemm->getName() << '\n';
  });
  if (failed(back.run(*module)))
    return 1;
  module->print(llvm::outs());
  return 0;
}
