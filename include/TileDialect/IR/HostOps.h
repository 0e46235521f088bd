//===- HostOps.h - Internal ops of the host code --------------------------===//

#ifndef TILEDIALECT_IR_HOSTOPS_H
#define TILEDIALECT_IR_HOSTOPS_H

#include "TileDialect/IR/TileOps.h"
#include "mlir/IR/SymbolTable.h"

#define GET_OP_CLASSES
#include "TileDialect/IR/HostOps.h.inc"

#endif // TILEDIALECT_IR_HOSTOPS_H
