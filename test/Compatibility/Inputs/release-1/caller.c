//===- caller.c - Calls the entries of kernels.h --------------------------===//

#include "kernels.h"

#include <cuda.h>
#include <stdio.h>

enum { kRows = 12, kColumns = 32, kHalfOfOne = 0x3800 };

static float values[kRows][kColumns];

static void *upload(void) {
  CUdeviceptr data = 0;
  cuMemAllocAsync(&data, sizeof values, NULL);
  cuMemcpyAsync(data, (CUdeviceptr)values, sizeof values, NULL);
  return (void *)data;
}

int main(void) {
  CUcontext context;
  CUstream stream;
  if (cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) ||
      cuCtxSetCurrent(context) || cuStreamCreate(&stream, 0))
    return 1;
  for (int i = 0; i < kRows; ++i)
    for (int j = 0; j < kColumns; ++j)
      values[i][j] = (float)(100 * i + j);

  int64_t sizes[] = {kRows, kColumns}, strides[] = {kColumns, 1};
  TileBuffer x = {upload(), 2, sizes, NULL}, y = {upload(), 2, sizes, strides};
  TileStatus status = tile_spread(&x, &y, kHalfOfOne, stream);
  cuStreamSynchronize(stream);
  cuMemcpyAsync((CUdeviceptr)values, (CUdeviceptr)y.data, sizeof values, NULL);
  cuStreamSynchronize(NULL);
  printf("spread: %d, %g %g\n", status.code, values[0][0], values[11][31]);

  y.sizes = (int64_t[]){kRows - 1, kColumns};
  status = tile_spread(&x, &y, kHalfOfOne, stream);
  printf("assert: %d, %s\n", status.code, status.message);
  y.rank = 1;
  printf("rank: %d\n", tile_spread(&x, &y, kHalfOfOne, stream).code);

  int32_t release = 0;
  status = tile_stamp(&(TileBuffer){&release, 1, (int64_t[]){1}, NULL}, NULL);
  printf("stamp: %d, %d\n", status.code, release);
  return 0;
}
