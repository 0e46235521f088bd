// Written by tile-compile. Each tile_F queues its work on `stream`, a CUstream
// or a cudaStream_t. Null is the legacy default stream of the thread's context.
// tileWithWorkspace_F does the same, with its temporaries in the caller's
// device memory, of as many bytes as tileWorkspaceSize_F gives.

#ifndef TILEDIALECT_RUNTIME_TYPES_H
#define TILEDIALECT_RUNTIME_TYPES_H

#include <stdint.h>

typedef enum TileCode {
  TILE_OK = 0,
  /// An argument contradicts the signature, or the program cannot take it.
  TILE_INVALID_ARGUMENT = 1,
  /// There is no CUDA driver, or no GPU.
  TILE_NO_DRIVER = 2,
  /// The GPU or its driver cannot run these kernels.
  TILE_WRONG_DEVICE = 3,
  TILE_OUT_OF_MEMORY = 4,
  /// The driver refused a request, or an earlier kernel faulted.
  TILE_DEVICE_ERROR = 5,
  /// The code was compiled for another version of the runtime.
  TILE_WRONG_ABI = 6
} TileCode;

typedef struct TileStatus {
  /// A `TileCode`.
  int32_t code;
  /// Never null, and valid until the thread's next call.
  const char *message;
} TileStatus;

/// The argument for a memref.
typedef struct TileBuffer {
  /// The first element.
  void *data;
  int64_t rank;
  const int64_t *sizes;
  /// In elements. Null means row-major, with no gaps.
  const int64_t *strides;
} TileBuffer;

#endif // TILEDIALECT_RUNTIME_TYPES_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/// X: memref<4xf32>, in device memory
/// Y: memref<4xf32>, in device memory
TileStatus tile_weigh(const TileBuffer *X_, const TileBuffer *Y_, void *stream);
TileStatus tileWorkspaceSize_weigh(const TileBuffer *X_, const TileBuffer *Y_,
                                   int64_t *bytes);
TileStatus tileWithWorkspace_weigh(const TileBuffer *X_, const TileBuffer *Y_,
                                   void *workspace, int64_t bytes,
                                   void *stream);

/// Out: memref<1xi32>, in host memory
TileStatus tile_stamp(const TileBuffer *Out_, void *stream);
TileStatus tileWorkspaceSize_stamp(const TileBuffer *Out_, int64_t *bytes);
TileStatus tileWithWorkspace_stamp(const TileBuffer *Out_, void *workspace,
                                   int64_t bytes, void *stream);

/// arg0: memref<2xi8>, in device memory
/// result0: memref<2xi8>, in device memory
TileStatus tile_same(const TileBuffer *arg0, const TileBuffer *result0_,
                     void *stream);
TileStatus tileWorkspaceSize_same(const TileBuffer *arg0,
                                  const TileBuffer *result0_, int64_t *bytes);
TileStatus tileWithWorkspace_same(const TileBuffer *arg0,
                                  const TileBuffer *result0_, void *workspace,
                                  int64_t bytes, void *stream);

#ifdef __cplusplus
}
#endif
