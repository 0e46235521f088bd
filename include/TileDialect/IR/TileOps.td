//===- TileOps.td - The program level -------------------------------------===//

#ifndef TILEDIALECT_IR_TILEOPS_TD
#define TILEDIALECT_IR_TILEOPS_TD

include "TileDialect/IR/ControlOps.td"
include "TileDialect/IR/MemoryOps.td"
include "TileDialect/IR/ComputeOps.td"
include "TileDialect/IR/ParameterOps.td"

#endif // TILEDIALECT_IR_TILEOPS_TD
