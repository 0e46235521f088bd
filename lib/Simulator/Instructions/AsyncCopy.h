//===- AsyncCopy.h - What bulk and tensor stores share ----------*- C++ -*-===//

#ifndef TILE_SIMULATOR_INSTRUCTIONS_ASYNCCOPY_H
#define TILE_SIMULATOR_INSTRUCTIONS_ASYNCCOPY_H

#include "Statement.h"

namespace tile::sim {

/// Takes `.bulk_group`, and the operation if the statement is a reduction.
std::optional<Reduction> takeBulkStoreModifiers(Statement &s);

/// Copies or reduces from shared to global memory, in the lane's bulk group. On
/// an H100, only a tensor map's type makes it flush subnormal numbers.
void storeBulk(Warp &warp, unsigned lane, const Span &to, const Span &from,
               std::optional<Reduction> reduction, Type type,
               bool flushes = false);

} // namespace tile::sim

#endif // TILE_SIMULATOR_INSTRUCTIONS_ASYNCCOPY_H
