//===- ScheduledOps.cpp - The internal, scheduled level -------------------===//

#include "TileDialect/IR/ScheduledOps.h"

#include "Syntax.h"
#include "TileDialect/Layout/Hardware.h"

using namespace mlir;
using namespace mlir::tiles;

#define GET_OP_CLASSES
#include "TileDialect/IR/ScheduledOps.cpp.inc"

void TileDialect::registerScheduledOps() {
  addOperations<
#define GET_OP_LIST
#include "TileDialect/IR/ScheduledOps.cpp.inc"
      >();
}

int64_t KernelOp::getClusterSize() {
  int64_t size = 1;
  if (ArrayAttr cluster = getClusterAttr())
    for (const APInt &blocks : cluster.getAsValueRange<IntegerAttr>())
      size *= blocks.getSExtValue();
  return size;
}

const Architecture &KernelOp::getTarget() {
  return getArch() ? *findArchitecture(*getArch()) : kHopper;
}

LogicalResult KernelOp::verify() {
  if (getArch() && !findArchitecture(*getArch()))
    return emitOpError() << "has the unknown 'arch' " << getArchAttr();
  if (!getThreads() || getTeamThreads() < 1 || getTeamThreads() % kWarpThreads)
    return emitOpError() << "needs 'threads', a multiple of " << kWarpThreads;
  if (getBlockThreads() > kMaxBlockThreads)
    return emitOpError() << "has " << getBlockThreads()
                         << " threads, but a block has at most "
                         << kMaxBlockThreads;
  return success();
}

ParseResult GridOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseGrid(parser, state);
}

void GridOp::print(OpAsmPrinter &printer) {
  printGrid(printer, *this, getMixedBounds(), getMixedSteps());
}

LogicalResult GridOp::verify() { return verifyGrid(*this); }

void AwaitOp::build(OpBuilder &builder, OperationState &state, int64_t pending,
                    ValueRange futures) {
  SmallVector<Type> types;
  for (Type future : futures.getTypes())
    types.push_back(cast<FutureType>(future).getTile());
  build(builder, state, types, pending, futures);
}

LogicalResult AwaitOp::verify() {
  if (!llvm::equal(getFutures().getTypes(), getResultTypes(),
                   [](Type future, Type result) {
                     return cast<FutureType>(future).getTile() == result;
                   }))
    return emitOpError("must give the tile of each future");
  return success();
}
