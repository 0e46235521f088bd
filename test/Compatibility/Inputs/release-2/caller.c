//===- caller.c - Calls the entries of kernels.h --------------------------===//

#include "kernels.h"

#include <cuda.h>
#include <stdio.h>

static void *allocate(size_t bytes) {
  CUdeviceptr data = 0;
  cuMemAllocAsync(&data, bytes, NULL);
  return (void *)data;
}

static void show(const char *step, TileStatus status,
                 const TileBuffer *buffer) {
  float y[4];
  cuMemcpyAsync((CUdeviceptr)y, (CUdeviceptr)buffer->data, sizeof y, NULL);
  cuStreamSynchronize(NULL);
  printf("%s: %d, %g %g %g %g\n", step, status.code, y[0], y[1], y[2], y[3]);
}

int main(void) {
  CUcontext context;
  if (cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) ||
      cuCtxSetCurrent(context))
    return 1;
  float values[] = {5, 6, 7, 8};
  int64_t size = 4, bytes = 0;
  TileBuffer x = {allocate(sizeof values), 1, &size, NULL};
  TileBuffer y = {allocate(sizeof values), 1, &size, NULL};
  cuMemcpyAsync((CUdeviceptr)x.data, (CUdeviceptr)values, sizeof values, NULL);

  show("own", tile_weigh(&x, &y, NULL), &y);
  if (tileWorkspaceSize_weigh(&y, &x, &bytes).code != TILE_OK)
    return 1;
  show("lent", tileWithWorkspace_weigh(&y, &x, allocate(bytes), bytes, NULL),
       &x);
  return 0;
}
