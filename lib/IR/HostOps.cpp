//===- HostOps.cpp - Internal ops of the host code ------------------------===//

#include "TileDialect/IR/HostOps.h"

using namespace mlir;
using namespace mlir::tile;

#define GET_OP_CLASSES
#include "TileDialect/IR/HostOps.cpp.inc"

void TileDialect::registerHostOps() {
  addOperations<
#define GET_OP_LIST
#include "TileDialect/IR/HostOps.cpp.inc"
      >();
}
