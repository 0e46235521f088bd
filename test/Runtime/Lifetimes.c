//===- Lifetimes.c - Contexts that end, and a library that is unloaded ----===//
//
// tile-lifetimes LIBRARY ROWS RELOADS calls the library of lifetimes.mlir, on
// the mock driver or on a real one, and stops at the first thing that is wrong.
//
//===----------------------------------------------------------------------===//

#include "TileDialect/Runtime/Types.h"

#include <cuda.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { kColumns = 4, kOne = 0x3F800000, kPageBytes = 2 << 20 };

typedef TileStatus Entry(const TileBuffer *, const TileBuffer *, void *);

static const char *path;
static int64_t rows;
static void *library;

static void require(bool condition, const char *what, int line) {
  if (condition)
    return;
  fprintf(stderr, "Lifetimes.c:%d: error: %s\n", line, what);
  exit(EXIT_FAILURE);
}

#define REQUIRE(condition) require(condition, #condition, __LINE__)
#define CUDA(call) require((call) == CUDA_SUCCESS, #call, __LINE__)

static void load(void) { REQUIRE(library = dlopen(path, RTLD_NOW)); }

static CUcontext getCurrent(void) {
  CUcontext context = NULL;
  CUDA(cuCtxGetCurrent(&context));
  return context;
}

static void unload(void) {
  CUcontext before = getCurrent();
  REQUIRE(dlclose(library) == 0 && !dlopen(path, RTLD_NOW | RTLD_NOLOAD));
  REQUIRE(getCurrent() == before);
}

static void call(const char *name, TileBuffer x, TileBuffer y, void *stream) {
  CUcontext before = getCurrent();
  TileStatus status = ((Entry *)dlsym(library, name))(&x, &y, stream);
  require(status.code == TILE_OK, status.message, __LINE__);
  REQUIRE(getCurrent() == before);
}

/// A context, with a stream and the model's arguments.
typedef struct Place {
  CUcontext context;
  CUstream stream;
  CUdeviceptr input, output;
} Place;

static void leave(void) {
  CUcontext context = NULL;
  CUDA(cuCtxPopCurrent(&context));
}

static Place openPlace(bool isPrimary) {
  Place place = {0};
  if (isPrimary) {
    CUDA(cuDevicePrimaryCtxRetain(&place.context, 0));
    CUDA(cuCtxPushCurrent(place.context));
  } else {
    CUDA(cuCtxCreate(&place.context, NULL, 0, 0));
  }
  size_t count = (size_t)rows * kColumns;
  CUDA(cuStreamCreate(&place.stream, CU_STREAM_NON_BLOCKING));
  CUDA(cuMemAlloc(&place.input, count * sizeof(float)));
  CUDA(cuMemAlloc(&place.output, count * sizeof(float)));
  CUDA(cuMemsetD32Async(place.input, kOne, count, place.stream));
  CUDA(cuMemsetD32Async(place.output, 0, count, place.stream));
  CUDA(cuCtxSynchronize());
  leave();
  return place;
}

static void launch(Place place, CUstream stream) {
  int64_t sizes[] = {rows, kColumns};
  call("tile_main", (TileBuffer){(void *)place.input, 2, sizes, NULL},
       (TileBuffer){(void *)place.output, 2, sizes, NULL}, stream);
}

/// Reads the last result, and clears it for the next call.
static void checkResult(Place place, CUstream stream) {
  float last = 0;
  CUdeviceptr address = place.output + (rows * kColumns - 1) * sizeof last;
  CUDA(cuCtxPushCurrent(place.context));
  CUDA(cuMemcpyAsync((CUdeviceptr)&last, address, sizeof last, stream));
  CUDA(cuMemsetD32Async(address, 0, 1, stream));
  CUDA(cuStreamSynchronize(stream));
  leave();
  REQUIRE(last == 100);
}

static void check(Place place, CUstream stream) {
  launch(place, stream);
  checkResult(place, stream);
}

/// Its arguments are host memory, so the caller needs no context at all.
static void checkOnHost(void) {
  float x[kColumns] = {1, 2, 3, 4}, y[kColumns] = {0};
  int64_t size = kColumns;
  call("tile_twice", (TileBuffer){x, 1, &size, NULL},
       (TileBuffer){y, 1, &size, NULL}, NULL);
  REQUIRE(y[0] == 3 && y[kColumns - 1] == 8);
}

static void followStreams(void) {
  load();
  checkOnHost();
  Place a = openPlace(false), b = openPlace(false);
  check(a, a.stream);
  check(b, b.stream);
  CUDA(cuCtxPushCurrent(a.context));
  check(b, b.stream);
  check(a, NULL);
  leave();
  puts("a call follows its stream");

  // The next may get the context's address, and those of its allocations.
  CUDA(cuCtxDestroy(a.context));
  a = openPlace(false);
  check(a, a.stream);
  CUDA(cuCtxDestroy(b.context));
  launch(a, a.stream);
  unload();
  checkResult(a, a.stream);
  CUDA(cuCtxDestroy(a.context));
  puts("unloading waits for work, and passes over contexts that have ended");
}

/// `cudaDeviceReset` does the same.
static void reset(void) {
  load();
  Place place = openPlace(true);
  CUDA(cuCtxSetCurrent(place.context));
  check(place, NULL);
  CUDA(cuDevicePrimaryCtxReset(0));
  checkOnHost();
  CUDA(cuCtxSetCurrent(NULL));
  CUDA(cuDevicePrimaryCtxReset(0));
  checkOnHost();
  place = openPlace(true);
  check(place, place.stream);
  CUDA(cuDevicePrimaryCtxReset(0));
  unload();
  puts("a call works after a reset");
}

static int64_t countFreeBytes(Place place) {
  size_t free = 0, total = 0;
  CUDA(cuCtxPushCurrent(place.context));
  CUDA(cuCtxSynchronize());
  CUDA(cuMemGetInfo(&free, &total));
  leave();
  return (int64_t)free;
}

static void reload(int64_t times) {
  Place place = openPlace(true);
  int64_t before = 0;
  // The driver keeps some of what it sets up in the first round.
  for (int64_t round = 0; round <= times; ++round) {
    load();
    check(place, place.stream);
    unload();
    before = round ? before : countFreeBytes(place);
  }
  long long lost = before - countFreeBytes(place);
  printf("reloading lost %lld bytes\n", lost);
  REQUIRE(lost < kPageBytes);
}

int main(int argc, char **argv) {
  require(argc == 4, "usage: tile-lifetimes LIBRARY ROWS RELOADS", __LINE__);
  path = argv[1];
  rows = strtoll(argv[2], NULL, 10);
  CUDA(cuInit(0));
  followStreams();
  reset();
  reload(strtoll(argv[3], NULL, 10));

  load();
  checkOnHost();
  puts("exiting with the library loaded");
  return 0;
}
