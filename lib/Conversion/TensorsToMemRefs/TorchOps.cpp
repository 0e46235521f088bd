//===- TorchOps.cpp - What torch-mlir leaves beside linalg ----------------===//

#include "TileDialect/Conversion/TensorsToMemRefs/TorchOps.h"

#include "mlir/IR/Builders.h"

using namespace mlir;

#include "TileDialect/Conversion/TensorsToMemRefs/TorchDialect.cpp.inc"
#define GET_OP_CLASSES
#include "TileDialect/Conversion/TensorsToMemRefs/TorchOps.cpp.inc"

void tiles::torch::TorchDialect::initialize() {
  addOperations<ScanOp, YieldOp>();
}
