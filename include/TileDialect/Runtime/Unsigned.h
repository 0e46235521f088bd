//===- Unsigned.h - Which parameters are unsigned -----------------*- C -*-===//

#ifndef TILEDIALECT_RUNTIME_UNSIGNED_H
#define TILEDIALECT_RUNTIME_UNSIGNED_H

/// For each function that takes unsigned integers, a shared library exports
/// this followed by the function's name: a byte for each parameter, which is 1
/// if it is unsigned. Only a runner that converts data needs to know.
#define TILE_UNSIGNED_SYMBOL_PREFIX "tileUnsigned."

#endif // TILEDIALECT_RUNTIME_UNSIGNED_H
