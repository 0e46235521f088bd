//===- Pack.h - Saving a checked run, to replay it on a GPU ---------------===//

#ifndef TILE_TEST_TOOLS_PACK_H
#define TILE_TEST_TOOLS_PACK_H

#include "TileDialect/Checker/Run.h"

namespace mlir::tiles {

/// Where the check was exact, the case asks for this run's results bit for bit.
harness::Error addToPack(const std::string &folder, const std::string &name,
                         ModuleOp program, const RunOptions &options,
                         const Outcome &outcome);

} // namespace mlir::tiles

#endif // TILE_TEST_TOOLS_PACK_H
