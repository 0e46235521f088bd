//===- Memory.c - Allocating, copying and filling strided memory ----------===//

#include "Thread.h"
#include "TileDialect/Runtime/HostCalls.h"
#include "TileDialect/Runtime/Runtime.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>

void *tileAllocate(int64_t elementBytes, int64_t rank, const int64_t *sizes) {
  TileThread *thread = tileGetThread();
  int64_t bytes = elementBytes;
  for (int64_t dim = 0; dim < rank; ++dim) {
    if (sizes[dim] < 0)
      tileFail(thread, TILE_INVALID_ARGUMENT,
               "an allocation has the size %" PRId64, sizes[dim]);
    else if (__builtin_mul_overflow(bytes, sizes[dim], &bytes))
      tileFail(thread, TILE_OUT_OF_MEMORY,
               "an allocation has 2^63 bytes or more");
  }
  if (thread->code != TILE_OK || bytes == 0)
    return NULL;
  const TileBackend *backend = getBackend(thread);
  void *data = NULL;
  record(thread,
         backend->allocate(backend->self, &data, bytes, thread->call.stream));
  return thread->code == TILE_OK ? data : NULL;
}

void tileRelease(void *data) {
  if (!data)
    return;
  TileThread *thread = tileGetThread();
  const TileBackend *backend = getBackend(thread);
  record(thread, backend->release(backend->self, data, thread->call.stream));
}

void *tileGetConstant(void **copies, const void *source, int64_t bytes) {
  TileThread *thread = tileGetThread();
  if (thread->code != TILE_OK || bytes == 0)
    return NULL;
  const TileBackend *backend = getBackend(thread);
  void *data = NULL;
  record(thread, backend->getConstant(backend->self, &data, copies, source,
                                      bytes, thread->call.stream));
  return thread->code == TILE_OK ? data : NULL;
}

void *tileBorrowWorkspace(int64_t bytes) {
  TileThread *thread = tileGetThread();
  if (thread->code != TILE_OK || bytes == 0)
    return NULL;
  if (thread->call.loan && !thread->call.isLoanTaken) {
    thread->call.isLoanTaken = true;
    return thread->call.loan;
  }
  const TileBackend *backend = getBackend(thread);
  void *data = NULL;
  record(thread, backend->borrowWorkspace(backend->self, &data, bytes,
                                          thread->call.stream));
  return thread->code == TILE_OK ? data : NULL;
}

void tileReturnWorkspace(void *data) {
  TileThread *thread = tileGetThread();
  if (!data || data == thread->call.loan)
    return;
  const TileBackend *backend = getBackend(thread);
  record(thread,
         backend->returnWorkspace(backend->self, data, thread->call.stream));
}

/// One loop over the bytes of a transfer.
typedef struct Loop {
  int64_t trips;
  int64_t targetStep;
  int64_t sourceStep;
} Loop;

/// More loops, of two trips or more each, would never end.
enum { kMaxLoops = 64 };
static const int64_t kMaxPitch = INT32_MAX;

/// A copy or a fill. The first loop runs along a row of adjacent bytes. The
/// second, over rows, is left to the back end too.
typedef struct Transfer {
  Loop loops[kMaxLoops];
  int numLoops;
  /// Zero for a copy.
  int64_t patternBytes;
  uint32_t pattern;
} Transfer;

/// Joins two loops if one carries on where the other ends.
static bool joinLoops(Transfer *transfer) {
  for (int i = 0; i < transfer->numLoops; ++i) {
    for (int j = 1; j < transfer->numLoops; ++j) {
      Loop *inner = &transfer->loops[i], *outer = &transfer->loops[j];
      if (i == j || outer->targetStep != inner->trips * inner->targetStep ||
          outer->sourceStep != inner->trips * inner->sourceStep)
        continue;
      inner->trips *= outer->trips;
      *outer = transfer->loops[--transfer->numLoops];
      return true;
    }
  }
  return false;
}

/// Puts second the longest loop that the back end can take, or one of one trip.
static void chooseRows(Transfer *transfer) {
  Loop *loops = transfer->loops;
  int64_t rowBytes = loops[0].trips;
  int best = transfer->numLoops++;
  loops[best] = (Loop){1, rowBytes, rowBytes};
  for (int i = 1; i < transfer->numLoops; ++i)
    if (loops[i].trips > loops[best].trips && loops[i].targetStep >= rowBytes &&
        loops[i].sourceStep >= rowBytes && loops[i].targetStep <= kMaxPitch &&
        loops[i].sourceStep <= kMaxPitch)
      best = i;
  Loop rows = loops[best];
  loops[best] = loops[1];
  loops[1] = rows;
}

/// Returns false if there is nothing to move.
static bool planTransfer(Transfer *transfer, int64_t elementBytes, int64_t rank,
                         const int64_t *sizes, const int64_t *targetStrides,
                         const int64_t *sourceStrides) {
  for (int64_t dim = 0; dim < rank; ++dim)
    if (sizes[dim] <= 0)
      return false;
  transfer->loops[0] = (Loop){
      transfer->patternBytes ? transfer->patternBytes : elementBytes, 1, 1};
  transfer->numLoops = 1;
  for (int64_t dim = 0; dim < rank; ++dim) {
    if (sizes[dim] == 1)
      continue;
    if (transfer->numLoops == kMaxLoops - 1) {
      tileFail(tileGetThread(), TILE_INVALID_ARGUMENT,
               "a copy or fill has too many elements");
      return false;
    }
    transfer->loops[transfer->numLoops++] =
        (Loop){sizes[dim], targetStrides[dim] * elementBytes,
               sourceStrides[dim] * elementBytes};
  }
  while (joinLoops(transfer)) {
  }
  chooseRows(transfer);
  return true;
}

static void runTransfer(TileThread *thread, const Transfer *transfer, int depth,
                        char *target, char *source) {
  if (depth < transfer->numLoops) {
    Loop loop = transfer->loops[depth];
    for (int64_t i = 0; i < loop.trips && thread->code == TILE_OK; ++i)
      runTransfer(thread, transfer, depth + 1, target + i * loop.targetStep,
                  source + i * loop.sourceStep);
    return;
  }
  if (thread->code != TILE_OK)
    return;
  const TileBackend *backend = getBackend(thread);
  int64_t rowBytes = transfer->loops[0].trips;
  Loop rows = transfer->loops[1];
  TileRows to = {target, rows.targetStep}, from = {source, rows.sourceStep};
  record(thread, transfer->patternBytes
                     ? backend->fill(backend->self, to, transfer->pattern,
                                     transfer->patternBytes, rowBytes,
                                     rows.trips, thread->call.stream)
                     : backend->copy(backend->self, to, from, rowBytes,
                                     rows.trips, thread->call.stream));
}

void tileCopy(int64_t elementBytes, int64_t rank, void *target,
              const int64_t *targetSizes, const int64_t *targetStrides,
              void *source, const int64_t *sourceSizes,
              const int64_t *sourceStrides, int64_t wait) {
  TileThread *thread = tileGetThread();
  for (int64_t dim = 0; dim < rank; ++dim)
    if (targetSizes[dim] != sourceSizes[dim])
      tileFail(thread, TILE_INVALID_ARGUMENT,
               "a copy reads %" PRId64 " elements along dimension %" PRId64
               ", but writes %" PRId64,
               sourceSizes[dim], dim, targetSizes[dim]);
  Transfer transfer = {.patternBytes = 0};
  if (planTransfer(&transfer, elementBytes, rank, targetSizes, targetStrides,
                   sourceStrides))
    runTransfer(thread, &transfer, 2, target, source);
  if (wait && thread->code == TILE_OK)
    tileSynchronize();
}

void tileFill(int64_t elementBytes, int64_t rank, void *target,
              const int64_t *sizes, const int64_t *strides, uint64_t pattern) {
  // A back end repeats at most a word, so a wider element is filled by halves.
  const int64_t wordBytes = sizeof(uint32_t);
  Transfer transfer = {.patternBytes =
                           elementBytes < wordBytes ? elementBytes : wordBytes};
  if (!planTransfer(&transfer, elementBytes, rank, sizes, strides, strides))
    return;
  for (int64_t offset = 0; offset < elementBytes; offset += wordBytes) {
    transfer.pattern = (uint32_t)(pattern >> (8 * offset));
    char *first = (char *)target + offset;
    runTransfer(tileGetThread(), &transfer, 2, first, first);
  }
}
