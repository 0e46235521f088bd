//===- workspace.c - Calls a model on several streams, and in captures ----===//

#include "model.h"

#include <cuda.h>
#include <stdio.h>

enum { kFewRows = 64, kManyRows = 1024, kColumns = 4, kOne = 0x3F800000 };

static CUdeviceptr input, output;

static void launch(int64_t rows, CUstream stream) {
  int64_t sizes[] = {rows, kColumns};
  TileBuffer x = {(void *)input, 2, sizes, NULL};
  TileBuffer y = {(void *)output, 2, sizes, NULL};
  TileStatus status = tile_main(&x, &y, stream);
  if (status.code != TILE_OK)
    printf("wrong: %s\n", status.message);
}

/// A copy to pageable memory waits by itself.
static void call(int64_t rows, CUstream stream) {
  float last = 0;
  CUdeviceptr place = output + (rows * kColumns - 1) * sizeof last;
  cuMemsetD32Async(place, 0, 1, stream);
  launch(rows, stream);
  cuMemcpyAsync((CUdeviceptr)&last, place, sizeof last, stream);
  if (last != 100)
    printf("wrong: %g\n", last);
}

static CUgraph capture(CUstream stream) {
  CUgraph graph;
  cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  launch(kFewRows, stream);
  launch(kFewRows, stream);
  if (cuStreamEndCapture(stream, &graph) != CUDA_SUCCESS)
    puts("wrong: the capture failed");
  return graph;
}

int main(void) {
  CUcontext context;
  CUstream first, second, third;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  cuStreamCreate(&first, 0);
  cuStreamCreate(&second, 0);
  cuMemAlloc(&input, sizeof(float) * kManyRows * kColumns);
  cuMemAlloc(&output, sizeof(float) * kManyRows * kColumns);
  cuMemsetD32Async(input, kOne, (size_t)kManyRows * kColumns, first);

  puts("step: first");
  call(kFewRows, first);
  puts("step: again, and smaller");
  call(kFewRows, first);
  call(1, first);
  puts("step: larger");
  call(kManyRows, first);
  puts("step: another stream, while the first is busy");
  call(kFewRows, second);
  puts("step: a third, when both are idle");
  cuStreamSynchronize(first);
  cuStreamSynchronize(second);
  cuStreamCreate(&third, 0);
  call(kFewRows, third);

  puts("step: two calls in a capture");
  CUgraph graph = capture(first);
  puts("step: another capture");
  capture(first);
  puts("step: a third, when a graph is gone");
  cuGraphDestroy(graph);
  capture(second);

  puts("step: another context");
  cuCtxCreate(&context, NULL, 0, 0);
  launch(kFewRows, NULL);
  return 0;
}
