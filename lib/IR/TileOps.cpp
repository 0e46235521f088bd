//===- TileOps.cpp - Generated code of the program level ------------------===//

#include "TileDialect/IR/TileOps.h"

#include "Syntax.h"

using namespace mlir;
using namespace mlir::tiles;

#define GET_OP_CLASSES
#include "TileDialect/IR/TileOps.cpp.inc"

void TileDialect::registerProgramOps() {
  addOperations<
#define GET_OP_LIST
#include "TileDialect/IR/TileOps.cpp.inc"
      >();
}
