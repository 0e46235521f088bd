//===- caller.c - Calls the copy kernel in the way that argv[1] names -----===//

#include "copy.h"

#include <cuda.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum { kRows = 100, kColumns = 64, kFirstRow = 8, kThreads = 4 };

static uint16_t host[kRows][kColumns];
static const int64_t sizes[] = {kRows, kColumns};
static CUdeviceptr source, target;
static CUstream stream;

static TileBuffer describe(CUdeviceptr data) {
  return (TileBuffer){(void *)data, 2, sizes, NULL};
}

static void callWith(TileBuffer a, int64_t row) {
  TileBuffer b = describe(target);
  TileStatus status = tile_copy(&a, &b, row, stream);
  printf("status %d: %s\n", status.code, status.message);
}

static void *call(void *unused) {
  callWith(describe(source), kFirstRow);
  return unused;
}

static void checkValues(void) {
  call(NULL);
  cuMemcpyAsync((CUdeviceptr)host, target, sizeof host, stream);
  cuStreamSynchronize(stream);
  int wrong = 0;
  for (int row = 0; row < kRows; ++row) {
    bool isCopied = row >= kFirstRow && row < kFirstRow + 64;
    for (int column = 0; column < kColumns; ++column)
      wrong += host[row][column] != (isCopied ? row * kColumns + column : 7);
  }
  printf("%d wrong\n", wrong);
}

static void contradict(void) {
  void *data = (void *)source;
  callWith((TileBuffer){data, 2, (int64_t[]){kRows, 32}, NULL}, 0);
  callWith((TileBuffer){data, 2, sizes, (int64_t[]){128, 1}}, 0);
  callWith(describe(source), -1);
  callWith(describe(source + 2), 0);
  call(NULL);
}

static void switchContexts(void) {
  CUcontext other;
  stream = NULL;
  for (int i = 0; i < 2; ++i) {
    cuCtxCreate(&other, NULL, 0, 0);
    call(NULL);
    cuCtxDestroy(other);
    call(NULL);
  }
}

static void race(void) {
  pthread_t threads[kThreads];
  for (int i = 0; i < kThreads; ++i)
    pthread_create(&threads[i], NULL, call, NULL);
  for (int i = 0; i < kThreads; ++i)
    pthread_join(threads[i], NULL);
}

int main(int argc, char **argv) {
  CUcontext context;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, 0);
  cuCtxSetCurrent(context);
  cuStreamCreate(&stream, 0);
  for (int row = 0; row < kRows; ++row)
    for (int column = 0; column < kColumns; ++column)
      host[row][column] = (uint16_t)(row * kColumns + column);
  cuMemAllocAsync(&source, sizeof host, stream);
  cuMemAllocAsync(&target, sizeof host, stream);
  cuMemcpyAsync(source, (CUdeviceptr)host, sizeof host, stream);
  cuMemsetD16Async(target, 7, sizeof host / sizeof **host, stream);

  const char *way = argc > 1 ? argv[1] : "";
  if (!strcmp(way, "capture"))
    cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL);
  if (!strcmp(way, "values"))
    checkValues();
  else if (!strcmp(way, "contradict"))
    contradict();
  else if (!strcmp(way, "contexts"))
    switchContexts();
  else if (!strcmp(way, "threads"))
    race();
  else
    call(NULL);
  return 0;
}
