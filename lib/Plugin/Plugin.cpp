//===- Plugin.cpp - The compiler inside stock mlir-opt --------------------===//

#include "TileDialect/Pipelines/Registration.h"
#include "TileDialect/Support/Config.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

using namespace mlir;

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Tile", tile::kVersion,
          [](DialectRegistry *registry) {
            tile::registerTileDialects(*registry);
            // With this, --load-dialect-plugin is enough.
            tile::registerTilePasses();
          }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Tile", tile::kVersion,
          tile::registerTilePasses};
}
