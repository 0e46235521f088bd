//===- HostOps.cpp - Internal ops of the host code ------------------------===//

#include "TileDialect/IR/HostOps.h"

using namespace mlir;
using namespace mlir::tiles;

#define GET_OP_CLASSES
#include "TileDialect/IR/HostOps.cpp.inc"

LogicalResult DeviceAllocOp::verify() {
  if (!getType().getLayout().isIdentity())
    return emitOpError("needs the identity layout; take a view afterwards");
  if (getDynamicSizes().size() != getType().getNumDynamicDims())
    return emitOpError("needs one operand for each dynamic size");
  return success();
}

void TileDialect::registerHostOps() {
  addOperations<
#define GET_OP_LIST
#include "TileDialect/IR/HostOps.cpp.inc"
      >();
}
