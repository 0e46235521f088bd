//===- Neighbours.h - Launches that overlap -------------------------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_NEIGHBOURS_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_NEIGHBOURS_H

#include "TileDialect/Target/GpuTarget.h"
#include "mlir/IR/Block.h"

namespace mlir::tiles {

/// Lets each short launch among `ops` start the next one, unless that is long.
void overlapNeighbours(llvm::iterator_range<Block::iterator> ops,
                       const GpuTarget &target);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_NEIGHBOURS_H
