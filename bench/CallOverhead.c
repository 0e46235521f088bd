//===- CallOverhead.c - The host time of a call, against a bare launch ----===//
//
// Times batches that are short enough for the driver's queue never to fill, in
// turn, and prints the medians. It needs no toolkit and no LLVM.
//
//===----------------------------------------------------------------------===//

#include "matmul.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { kCallsPerBatch = 100, kBatches = 201, kSize = 256, kElementBytes = 2 };
enum { kNonBlockingStream = 1 };

static const char kEmptyKernel[] = ".version 8.0\n.target sm_90\n"
                                   ".address_size 64\n"
                                   ".visible .entry empty() { ret; }\n";

static void *driver, *stream, *emptyKernel;
static TileBuffer matrices[3];
static int (*launchKernel)(void *, unsigned, unsigned, unsigned, unsigned,
                           unsigned, unsigned, unsigned, void *, void **,
                           void **);

static void require(bool condition, const char *what) {
  if (condition)
    return;
  fprintf(stderr, "error: %s\n", what);
  exit(EXIT_FAILURE);
}

static void *find(const char *name) {
  void *function = dlsym(driver, name);
  require(function, "the CUDA driver is too old");
  return function;
}

#define CALL(name, parameters, ...)                                            \
  require(((int(*) parameters)find(#name))(__VA_ARGS__) == 0, #name " failed")

static void setUp(void) {
  driver = dlopen("libcuda.so.1", RTLD_NOW);
  require(driver, "cannot open the CUDA driver");
  void *context = NULL, *module = NULL;
  CALL(cuInit, (unsigned), 0);
  CALL(cuDevicePrimaryCtxRetain, (void **, int), &context, 0);
  CALL(cuCtxSetCurrent, (void *), context);
  CALL(cuStreamCreate, (void **, unsigned), &stream, kNonBlockingStream);
  CALL(cuModuleLoadDataEx, (void **, const char *, unsigned, int *, void **),
       &module, kEmptyKernel, 0, NULL, NULL);
  CALL(cuModuleGetFunction, (void **, void *, const char *), &emptyKernel,
       module, "empty");
  *(void **)&launchKernel = find("cuLaunchKernel");
  static const int64_t sizes[] = {kSize, kSize};
  for (int i = 0; i < 3; ++i) {
    matrices[i] = (TileBuffer){NULL, 2, sizes, NULL};
    CALL(cuMemAllocAsync, (void **, size_t, void *), &matrices[i].data,
         (size_t)kSize * kSize * kElementBytes, stream);
  }
}

static void launchBare(void) {
  require(launchKernel(emptyKernel, 1, 1, 1, 32, 1, 1, 0, stream, NULL, NULL) ==
              0,
          "cuLaunchKernel failed");
}

static void callEntry(void) {
  TileStatus status =
      tile_matmul(&matrices[0], &matrices[1], &matrices[2], stream);
  require(status.code == TILE_OK, status.message);
}

static double getMicroseconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static double timeBatch(void (*call)(void)) {
  double start = getMicroseconds();
  for (int i = 0; i < kCallsPerBatch; ++i)
    call();
  double each = (getMicroseconds() - start) / kCallsPerBatch;
  CALL(cuStreamSynchronize, (void *), stream);
  return each;
}

static int compare(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double getMedian(double *times) {
  qsort(times, kBatches, sizeof *times, compare);
  return times[kBatches / 2];
}

int main(void) {
  setUp();
  double bareTimes[kBatches], entryTimes[kBatches];
  for (int batch = 0; batch < kBatches; ++batch) {
    bareTimes[batch] = timeBatch(launchBare);
    entryTimes[batch] = timeBatch(callEntry);
  }
  char name[128] = "";
  CALL(cuDeviceGetName, (char *, int, int), name, sizeof name, 0);
  double bare = getMedian(bareTimes), entry = getMedian(entryTimes);
  printf("%s\ncuLaunchKernel  %.2f us\ntile_matmul     %.2f us\n"
         "ratio           %.2f\n",
         name, bare, entry, entry / bare);
  return 0;
}
