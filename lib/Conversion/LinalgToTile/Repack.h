//===- Repack.h - Operands whose rows TMA cannot take ---------------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_REPACK_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_REPACK_H

#include "GemmLoops.h"

namespace mlir::tiles {

/// Emits the launch that copies an operand into rows that start on lines of
/// L2, and points its access there. If it is only `IfMisaligned`, the host
/// decides both at each call. Returns the temporary to release after the gemm.
const graph::Buffer *emitRepack(Host &host, GemmOperand &operand, Expr row,
                                Operation *source);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_REPACK_H
