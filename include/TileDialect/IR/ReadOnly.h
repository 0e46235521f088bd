//===- ReadOnly.h - Loads of memory that holds still ----------------------===//

#ifndef TILEDIALECT_IR_READONLY_H
#define TILEDIALECT_IR_READONLY_H

#include "llvm/ADT/StringRef.h"

namespace mlir::tiles {

/// Internal, on a `tile.load` or a `memref.load` after `--tile-lower-rings`:
/// its kernel never writes that memory, so the load may skip coherence and
/// move.
inline constexpr llvm::StringLiteral kReadOnlyAttr = "tile.read_only";

} // namespace mlir::tiles

#endif // TILEDIALECT_IR_READONLY_H
