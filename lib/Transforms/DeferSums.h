//===- DeferSums.h - Crossing lanes once for a running sum ----------------===//

#ifndef TILEDIALECT_LIB_TRANSFORMS_DEFERSUMS_H
#define TILEDIALECT_LIB_TRANSFORMS_DEFERSUMS_H

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::tiles {

/// Where a loop carries `sum = sum * scale + reduce add(x)` and may reassociate
/// it, makes each lane carry its own part, and reduces those after the loop.
void deferSums(scf::ForOp loop);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_TRANSFORMS_DEFERSUMS_H
