//===- Transfer.h - A lone copy or fill, as a launch ----------------------===//

#ifndef TILEDIALECT_CONVERSION_LINALGTOTILE_TRANSFER_H
#define TILEDIALECT_CONVERSION_LINALGTOTILE_TRANSFER_H

#include "TileDialect/Target/GpuTarget.h"
#include "mlir/IR/Operation.h"

namespace mlir::tiles {

/// Replaces a `memref.copy`, `linalg.copy` or `linalg.fill` of strided device
/// memory, whose elements are signless, with what `--linalg-to-tile` plans.
/// The fill stays, in a branch, for a target whose elements share addresses.
void launchTransfer(Operation *op, const GpuTarget &gpu);

} // namespace mlir::tiles

#endif // TILEDIALECT_CONVERSION_LINALGTOTILE_TRANSFER_H
