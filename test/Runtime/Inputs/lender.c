//===- lender.c - Asks for a workspace's size, and lends one --------------===//

#include "model.h"

#include <cuda.h>
#include <stdio.h>

enum { kCount = 1000 };

static void report(TileStatus status) {
  printf("status %d: %s\n", status.code, status.message);
}

int main(void) {
  int64_t sizes[] = {kCount, 1}, bytes = 0;
  TileBuffer x = {NULL, 1, sizes, NULL};
  if (tileWorkspaceSize_reverse(&x, false, &bytes).code != TILE_OK)
    return 1;
  printf("needs %ld bytes\n", (long)bytes);

  static float values[kCount];
  CUcontext context;
  CUdeviceptr data, room;
  if (cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) ||
      cuCtxSetCurrent(context) || cuMemAlloc(&data, sizeof values) ||
      cuMemAlloc(&room, bytes + 1))
    return 1;
  x.data = (void *)data;
  void *misaligned = (void *)(room + 1);
  report(tileWithWorkspace_reverse(&x, false, misaligned, bytes - 1, NULL));
  report(tileWithWorkspace_reverse(&x, false, NULL, bytes, NULL));
  report(tileWorkspaceSize_reverse(&x, false, NULL));
  report(tileWorkspaceSize_reverse(&(TileBuffer){NULL, 2, sizes, NULL}, false,
                                   &bytes));

  for (int isNested = 0; isNested < 2; ++isNested) {
    for (int i = 0; i < kCount; ++i)
      values[i] = (float)i;
    cuMemcpyAsync(data, (CUdeviceptr)values, sizeof values, NULL);
    report(tileWithWorkspace_reverse(&x, isNested, misaligned, bytes, NULL));
    cuMemcpyAsync((CUdeviceptr)values, data, sizeof values, NULL);
    printf("%g %g %g\n", values[0], values[1], values[kCount - 1]);
  }
  return 0;
}
