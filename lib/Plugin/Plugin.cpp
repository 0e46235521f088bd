//===- Plugin.cpp - The compiler inside stock mlir-opt --------------------===//

#include "TileDialect/Pipelines/Registration.h"
#include "TileDialect/Support/Config.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

using namespace mlir;

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Tile", tiles::kVersion,
          [](DialectRegistry *registry) {
            tiles::registerTileDialects(*registry);
            // With this, --load-dialect-plugin is enough.
            tiles::registerTilePasses();
          }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Tile", tiles::kVersion,
          tiles::registerTilePasses};
}
