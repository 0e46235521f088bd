//===- Runtime.h - What callers of compiled kernels see -----------*- C -*-===//
//
// A header that tile-compile writes holds the types below, and needs nothing
// else. The functions serve MLIR code that calls a lowered function directly,
// and so has no argument for the stream and no result for the status.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_RUNTIME_RUNTIME_H
#define TILEDIALECT_RUNTIME_RUNTIME_H

#include "TileDialect/Runtime/Types.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Sets the `CUstream` that this thread's later launches go to. It starts as
/// null, the default stream.
void tileSetStream(void *stream);

/// The `TileCode` of this thread's first failure. While it is not `TILE_OK`,
/// the thread's launches, copies, fills and allocations are skipped. A C entry
/// returns its own status, and leaves this one cleared.
int32_t tileGetStatus(void);

/// Says what that failure was, or is empty.
const char *tileGetMessage(void);

/// Forgets this thread's failure.
void tileClearStatus(void);

/// Waits for this thread's stream. A kernel's fault becomes the status.
void tileSynchronize(void);

#ifdef __cplusplus
}
#endif

#endif // TILEDIALECT_RUNTIME_RUNTIME_H
