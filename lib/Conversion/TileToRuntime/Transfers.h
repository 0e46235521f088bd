//===- Transfers.h - The copies and fills that the driver does badly ------===//

#ifndef TILEDIALECT_LIB_CONVERSION_TILETORUNTIME_TRANSFERS_H
#define TILEDIALECT_LIB_CONVERSION_TILETORUNTIME_TRANSFERS_H

#include "BufferPlaces.h"
#include "TileDialect/Target/GpuTarget.h"

namespace mlir::tiles {

/// The driver moves rows of adjacent elements, one pitch apart. This turns each
/// other copy or fill within device memory into a launch, and gives a remark at
/// each that needs host memory too. It leaves `places` stale.
void launchStridedTransfers(const BufferPlaces &places, const GpuTarget &gpu);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_TILETORUNTIME_TRANSFERS_H
