//===- Emit.h - Turning a nest into launches ------------------------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_EMIT_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_EMIT_H

#include "TileDialect/Planning/CostModel.h"
#include "TileEmitter.h"

namespace mlir::tiles {

/// A nest that `isGemm`, as the cost model sees it.
GemmProblem describeGemm(graph::Graph &graph, const graph::Nest &nest);

/// Emits a nest that `isGemm`, and returns the tilings used.
std::vector<GemmTiling> emitGemm(Host &host, const graph::Nest &nest,
                                 const GemmDemands &demands);

/// Emits a nest that `isChain`, and says how it is tiled.
std::string emitChain(Host &host, const graph::Nest &nest);

/// Emits any other nest, without tensor cores.
void emitLoops(Host &host, const graph::Nest &nest);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_EMIT_H
