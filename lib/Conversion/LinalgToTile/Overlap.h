//===- Overlap.h - Outputs whose elements share addresses -----------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_OVERLAP_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_OVERLAP_H

#include "TileDialect/Transforms/Emitter.h"

namespace mlir::tiles {

/// Whether no two indices of a strided memref give one address.
Value emitIsDistinct(Emitter &e, Value memref);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_OVERLAP_H
