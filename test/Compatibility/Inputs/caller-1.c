//===- caller-1.c - A caller of version 1 of the C entry
//-------------------===//

#include "scale-1.h"

#include <cuda.h>
#include <stdio.h>

enum { kCount = 1000 };

int main(void) {
  static float values[kCount];
  for (int i = 0; i < kCount; ++i)
    values[i] = (float)i;
  CUcontext context;
  CUdeviceptr data;
  if (cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) ||
      cuCtxSetCurrent(context) || cuMemAllocAsync(&data, sizeof values, NULL) ||
      cuMemcpyAsync(data, (CUdeviceptr)values, sizeof values, NULL))
    return 1;

  TileBuffer x = {(void *)data, 1, (int64_t[]){kCount}, NULL};
  TileStatus status = tile_scale(&x, 3.0f, NULL);
  if (status.code != TILE_OK) {
    fprintf(stderr, "%s\n", status.message);
    return 1;
  }

  cuMemcpyAsync((CUdeviceptr)values, data, sizeof values, NULL);
  cuStreamSynchronize(NULL);
  printf("%g %g\n", values[1], values[kCount - 1]);
  return 0;
}
