//===- Registration.cpp - Making the compiler available -------------------===//

#include "TileDialect/Pipelines/Registration.h"

#include "TileDialect/IR/TileDialect.h"

using namespace mlir;

void tile::registerTileDialects(DialectRegistry &registry) {
  registry.insert<TileDialect>();
}

void tile::registerTilePasses() {}
