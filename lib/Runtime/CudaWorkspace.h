//===- CudaWorkspace.h - The memory that calls keep between them --*- C -*-===//

#ifndef TILEDIALECT_LIB_RUNTIME_CUDAWORKSPACE_H
#define TILEDIALECT_LIB_RUNTIME_CUDAWORKSPACE_H

#include "CudaDriver.h"

#pragma GCC visibility push(hidden)

/// The CUDA back end's `borrowWorkspace` and `returnWorkspace`.
TileStatus tileBorrowCudaWorkspace(void *self, void **data, int64_t bytes,
                                   void *stream);
TileStatus tileReturnCudaWorkspace(void *self, void *data, void *stream);

#pragma GCC visibility pop

#endif // TILEDIALECT_LIB_RUNTIME_CUDAWORKSPACE_H
