//===- CudaDriver.h - The parts of the CUDA driver that we use ----*- C -*-===//
//
// Declared here so that building needs no CUDA Toolkit. The tests hold these
// against a mock driver that is compiled with the toolkit's own header.
//
// Handles and device addresses are pointers, and results and enums are `int`.
// Every function is one that CUDA 12.0 has.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_LIB_RUNTIME_CUDADRIVER_H
#define TILEDIALECT_LIB_RUNTIME_CUDADRIVER_H

#include "Thread.h"

#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

enum {
  kCudaSuccess = 0,
  kCudaOutOfMemory = 2,
  kCudaNoBinaryForGpu = 209,
  kCudaUnsupportedPtxVersion = 222,
  kCudaContextIsDestroyed = 709
};

enum {
  kCudaDeviceSmCount = 16,
  kCudaDeviceMemoryKilohertz = 36,
  kCudaDeviceMemoryBusBits = 37,
  kCudaDeviceMajor = 75,
  kCudaDeviceMinor = 76,
  kCudaFunctionMaxDynamicShared = 8,
  kCudaLaunchClusterDimension = 4,
  kCudaLaunchProgrammaticSerialization = 6,
  kCudaCaptureRelaxed = 2,
  kCudaNotCapturing = 0,
  kCudaStreamNonBlocking = 1,
  kCudaEventDisableTiming = 2,
  kCudaUserObjectNoDestructorSync = 1,
  kCudaGraphUserObjectMove = 1,
  kCudaMemoryUnified = 4,
  kCudaPointerContext = 1,
  kCudaStreamPerThread = 2,
  kCudaJitErrorLog = 5,
  kCudaJitErrorLogBytes = 6
};

enum {
  kCudaMapUint8 = 0,
  kCudaMapUint16 = 1,
  kCudaMapInt32 = 3,
  kCudaMapUint64 = 4,
  kCudaMapFloat16 = 6,
  kCudaMapFloat64 = 8,
  kCudaMapBfloat16 = 9,
  kCudaMapFloat32Ftz = 10,
  kCudaMapNoInterleave = 0,
  kCudaMapPromoteTo128Bytes = 2,
  kCudaMapFillWithZeros = 0
};

typedef struct CudaLaunchAttribute {
  int id;
  _Alignas(8) unsigned value[16];
} CudaLaunchAttribute;

typedef struct CudaLaunchConfig {
  unsigned grid[3];
  unsigned block[3];
  unsigned sharedBytes;
  void *stream;
  CudaLaunchAttribute *attributes;
  unsigned numAttributes;
} CudaLaunchConfig;

typedef struct CudaCopySide {
  size_t x, y;
  int memoryType;
  void *host, *device, *array;
  size_t pitch;
} CudaCopySide;

typedef struct CudaCopy2D {
  CudaCopySide source, target;
  size_t rowBytes, rows;
} CudaCopy2D;

// Each is the symbol of a function that returns a result, and its parameters.
// clang-format off
#define TILE_CUDA_FUNCTIONS(F)                                                 \
  F(cuInit, unsigned flags)                                                    \
  F(cuGetErrorName, int result, const char **name)                             \
  F(cuGetErrorString, int result, const char **text)                           \
  F(cuDeviceGet, int *device, int ordinal)                                     \
  F(cuDeviceGetName, char *name, int bytes, int device)                        \
  F(cuDeviceGetAttribute, int *value, int attribute, int device)               \
  F(cuDevicePrimaryCtxRetain, void **context, int device)                      \
  F(cuDevicePrimaryCtxGetState, int device, unsigned *flags, int *active)      \
  F(cuCtxGetCurrent, void **context)                                           \
  F(cuCtxPushCurrent_v2, void *context)                                        \
  F(cuCtxPopCurrent_v2, void **context)                                        \
  F(cuCtxSynchronize, void)                                                    \
  F(cuCtxGetDevice, int *device)                                               \
  F(cuCtxGetId, void *context, unsigned long long *id)                         \
  F(cuStreamGetCtx, void *stream, void **context)                              \
  F(cuStreamSynchronize, void *stream)                                         \
  F(cuStreamCreate, void **stream, unsigned flags)                             \
  F(cuStreamDestroy_v2, void *stream)                                          \
  F(cuStreamGetId, void *stream, unsigned long long *id)                       \
  F(cuStreamGetCaptureInfo_v2, void *stream, int *state,                       \
    unsigned long long *id, void **graph, void *nodes, size_t *count)          \
  F(cuEventCreate, void **event, unsigned flags)                               \
  F(cuEventRecord, void *event, void *stream)                                  \
  F(cuEventQuery, void *event)                                                 \
  F(cuEventDestroy_v2, void *event)                                            \
  F(cuUserObjectCreate, void **object, void *data, void *destroy,              \
    unsigned count, unsigned flags)                                            \
  F(cuGraphRetainUserObject, void *graph, void *object, unsigned count,        \
    unsigned flags)                                                            \
  F(cuThreadExchangeStreamCaptureMode, int *mode)                              \
  F(cuModuleLoadDataEx, void **module, const void *image, unsigned numOptions, \
    int *options, void **values)                                               \
  F(cuModuleUnload, void *module)                                              \
  F(cuModuleGetFunction, void **function, void *module, const char *name)      \
  F(cuFuncSetAttribute, void *function, int attribute, int value)              \
  F(cuOccupancyMaxActiveBlocksPerMultiprocessor, int *blocks, void *function,  \
    int threads, size_t sharedBytes)                                           \
  F(cuOccupancyMaxActiveClusters, int *clusters, void *function,               \
    const CudaLaunchConfig *config)                                            \
  F(cuLaunchKernelEx, const CudaLaunchConfig *config, void *function,          \
    void **arguments, void **extra)                                            \
  F(cuTensorMapEncodeTiled, void *map, int type, uint32_t rank, void *data,    \
    const int64_t *sizes, const int64_t *strides, const uint32_t *box,         \
    const uint32_t *elementStrides, int interleave, int swizzle,               \
    int promotion, int fill)                                                   \
  F(cuTensorMapEncodeIm2col, void *map, int type, uint32_t rank, void *data,   \
    const int64_t *sizes, const int64_t *strides, const int *lowerCorner,      \
    const int *upperCorner, uint32_t channels, uint32_t pixels,                \
    const uint32_t *elementStrides, int interleave, int swizzle,               \
    int promotion, int fill)                                                   \
  F(cuMemAlloc_v2, void **data, size_t bytes)                                  \
  F(cuMemFree_v2, void *data)                                                  \
  F(cuPointerGetAttributes, unsigned count, int *attributes, void **values,    \
    void *data)                                                                \
  F(cuMemAllocAsync, void **data, size_t bytes, void *stream)                  \
  F(cuMemFreeAsync, void *data, void *stream)                                  \
  F(cuMemcpyAsync, void *target, void *source, size_t bytes, void *stream)     \
  F(cuMemcpy2DAsync_v2, const CudaCopy2D *copy, void *stream)                  \
  F(cuMemsetD8Async, void *data, uint8_t value, size_t count, void *stream)    \
  F(cuMemsetD16Async, void *data, uint16_t value, size_t count, void *stream)  \
  F(cuMemsetD32Async, void *data, uint32_t value, size_t count, void *stream)  \
  F(cuMemsetD2D8Async, void *data, size_t pitch, uint8_t value, size_t count,  \
    size_t rows, void *stream)                                                 \
  F(cuMemsetD2D16Async, void *data, size_t pitch, uint16_t value,              \
    size_t count, size_t rows, void *stream)                                   \
  F(cuMemsetD2D32Async, void *data, size_t pitch, uint32_t value,              \
    size_t count, size_t rows, void *stream)
// clang-format on

typedef struct CudaDriver {
#define TILE_DECLARE(name, ...) int (*name)(__VA_ARGS__);
  TILE_CUDA_FUNCTIONS(TILE_DECLARE)
#undef TILE_DECLARE
} CudaDriver;

/// Usable once `tileOpenCuda` has succeeded.
extern CudaDriver tileCuda;

/// Only the first call does any work.
TileStatus tileOpenCuda(void);

/// Whether the process has begun to exit. Other threads may then be in a call
/// still, and the driver may be gone.
bool tileIsExiting(void);

TileStatus tileMakeCudaStatus(int32_t code, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));
TileStatus tileDescribeCudaError(int result, const char *action)
    __attribute__((cold));

/// `action` follows the word "cannot" in a message.
static inline TileStatus checkCuda(int result, const char *action) {
  return result == kCudaSuccess ? (TileStatus){TILE_OK, ""}
                                : tileDescribeCudaError(result, action);
}

#pragma GCC visibility pop

#endif // TILEDIALECT_LIB_RUNTIME_CUDADRIVER_H
