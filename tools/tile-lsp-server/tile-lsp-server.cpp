//===- tile-lsp-server.cpp - mlir-lsp-server with the tile dialect --------===//

#include "TileDialect/Conversion/TensorsToMemRefs/TorchOps.h"
#include "TileDialect/Pipelines/Registration.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  mlir::tiles::registerTileDialects(registry);
  registry.insert<mlir::tiles::torch::TorchDialect>();
  return mlir::failed(mlir::MlirLspServerMain(argc, argv, registry));
}
