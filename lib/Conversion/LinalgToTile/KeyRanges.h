//===- KeyRanges.h - The keys that a tile of rows must visit --------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_KEYRANGES_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_KEYRANGES_H

#include "Launches.h"
#include "TileDialect/Graph/Chain.h"

namespace mlir::tiles {

struct KeyBounds {
  OpFoldResult begin, end;
};

/// For the point at `offsets`, from scalars alone, so that a producer can work
/// them out too. `begin` is the start of a trip.
KeyBounds emitKeyRange(Host &host, const graph::Chain &chain,
                       const graph::KeyRange &range, const ChainTiling &tiling,
                       const Offsets &offsets);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_KEYRANGES_H
