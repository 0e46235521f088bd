//===- CudaWorkspace.c - The memory that calls keep between them ----------===//
//
// A call borrows a block while it queues its launches. The next call on that
// stream may have the block at once, since the stream orders their work. A call
// on another stream may have it once that work is over.
//
// A captured call's work runs whenever its graph does. So each capture has
// blocks of its own, until the last graph that was made of it is destroyed.
// They are plain allocations, which leave no node in the graph.
//
//===----------------------------------------------------------------------===//

#include "CudaWorkspace.h"

#include "CudaContext.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdlib.h>

/// Who orders the work on a block.
typedef struct Owner {
  unsigned long long context;
  /// A stream's id, or its handle during a capture.
  unsigned long long stream;
  /// Zero outside a capture.
  unsigned long long capture;
} Owner;

typedef struct Block {
  struct Block *next;
  Owner owner;
  void *data;
  int64_t bytes;
  bool isLent;
  /// Outside a capture, it follows the last work on the block.
  void *event;
  /// For a capture, the driver posts it when the graphs are gone.
  sem_t retired;
} Block;

static Block *blocks;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static TileStatus findOwner(void *stream, Owner *owner, void **graph) {
  const char *action = "identify the stream";
  int state = kCudaNotCapturing;
  TILE_TRY(checkCuda(tileCuda.cuStreamGetCaptureInfo_v2(
                         stream, &state, &owner->capture, graph, NULL, NULL),
                     action));
  if (state != kCudaNotCapturing) {
    owner->stream = (uintptr_t)stream;
    return (TileStatus){TILE_OK, ""};
  }
  owner->capture = 0;
  return checkCuda(tileCuda.cuStreamGetId(stream, &owner->stream), action);
}

/// The largest block that is the owner's already.
static Block *findOwn(Owner owner) {
  Block *best = NULL;
  for (Block *block = blocks; block; block = block->next)
    if (!block->isLent && block->owner.context == owner.context &&
        block->owner.stream == owner.stream &&
        block->owner.capture == owner.capture &&
        (!best || block->bytes > best->bytes))
      best = block;
  return best;
}

/// Another's block that nothing will touch again.
static Block *findIdle(Owner owner, int64_t bytes) {
  for (Block *block = blocks; block; block = block->next) {
    if (block->isLent || block->owner.context != owner.context ||
        !block->owner.capture != !owner.capture)
      continue;
    if (owner.capture ? block->bytes >= bytes && !sem_trywait(&block->retired)
                      : tileCuda.cuEventQuery(block->event) == kCudaSuccess)
      return block;
  }
  return NULL;
}

static TileStatus addBlock(Owner owner, Block **added) {
  TILE_TRY(tileWatchCudaContext(owner.context));
  void *event = NULL;
  if (!owner.capture)
    TILE_TRY(checkCuda(tileCuda.cuEventCreate(&event, kCudaEventDisableTiming),
                       "create an event"));
  Block *block = calloc(1, sizeof(Block));
  if (!block)
    return (TileStatus){TILE_OUT_OF_MEMORY, "the host is out of memory"};
  *block = (Block){.next = blocks, .owner = owner, .event = event};
  sem_init(&block->retired, 0, 0);
  blocks = *added = block;
  return (TileStatus){TILE_OK, ""};
}

static TileStatus prepareForStream(Owner owner, int64_t bytes, void *stream,
                                   Block **block) {
  if (!*block && !(*block = findIdle(owner, bytes)))
    TILE_TRY(addBlock(owner, block));
  Block *own = *block;
  own->owner = owner;
  if (own->bytes >= bytes)
    return (TileStatus){TILE_OK, ""};
  // Sizes that creep up, as a cache's do, then allocate only now and then.
  int64_t roomier = own->bytes + own->bytes / 4;
  bytes = bytes > roomier ? bytes : roomier;
  own->bytes = 0;
  if (own->data)
    TILE_TRY(checkCuda(tileCuda.cuMemFreeAsync(own->data, stream),
                       "free the workspace"));
  own->data = NULL;
  TILE_TRY(
      checkCuda(tileCuda.cuMemAllocAsync(&own->data, (size_t)bytes, stream),
                "allocate the workspace"));
  own->bytes = bytes;
  return (TileStatus){TILE_OK, ""};
}

static TileStatus prepareForGraph(Owner owner, int64_t bytes, void *graph,
                                  Block **block) {
  if (!(*block = findIdle(owner, bytes))) {
    void *data = NULL;
    TILE_TRY(checkCuda(tileCuda.cuMemAlloc_v2(&data, (size_t)bytes),
                       "allocate the workspace"));
    TILE_TRY(addBlock(owner, block));
    (*block)->data = data;
    (*block)->bytes = bytes;
  }
  (*block)->owner = owner;
  // The C library's function is still there if this library is unloaded.
  const char *action = "tie the workspace to the graph";
  void *object = NULL;
  TILE_TRY(checkCuda(
      tileCuda.cuUserObjectCreate(&object, &(*block)->retired, (void *)sem_post,
                                  1, kCudaUserObjectNoDestructorSync),
      action));
  return checkCuda(tileCuda.cuGraphRetainUserObject(graph, object, 1,
                                                    kCudaGraphUserObjectMove),
                   action);
}

TileStatus tileBorrowCudaWorkspace(void *self, void **data, int64_t bytes,
                                   void *stream) {
  TILE_VISIT_CONTEXT(visit, stream);
  Owner owner = {.context = visit.contextId};
  void *graph = NULL;
  TILE_TRY(findOwner(stream, &owner, &graph));
  TileStatus status = {TILE_OK, ""};
  pthread_mutex_lock(&mutex);
  Block *block = findOwn(owner);
  if (!block || block->bytes < bytes) {
    // Allocating would otherwise end any capture in progress.
    int mode = kCudaCaptureRelaxed;
    tileCuda.cuThreadExchangeStreamCaptureMode(&mode);
    status = owner.capture ? prepareForGraph(owner, bytes, graph, &block)
                           : prepareForStream(owner, bytes, stream, &block);
    tileCuda.cuThreadExchangeStreamCaptureMode(&mode);
  }
  if (status.code == TILE_OK) {
    block->isLent = true;
    *data = block->data;
  }
  pthread_mutex_unlock(&mutex);
  return status;
}

TileStatus tileReturnCudaWorkspace(void *self, void *data, void *stream) {
  TILE_VISIT_CONTEXT(visit, stream);
  pthread_mutex_lock(&mutex);
  Block *block = blocks;
  while (!block->isLent || block->data != data)
    block = block->next;
  int result = block->event ? tileCuda.cuEventRecord(block->event, stream)
                            : kCudaSuccess;
  // With no event after its work, nobody could tell when it is free.
  block->isLent = result != kCudaSuccess;
  pthread_mutex_unlock(&mutex);
  return checkCuda(result, "record an event");
}

static int releaseBlock(void *opaque) {
  const Block *block = opaque;
  if (block->event)
    tileCuda.cuEventDestroy_v2(block->event);
  return block->data ? tileCuda.cuMemFree_v2(block->data) : kCudaSuccess;
}

/// All the code that shares this runtime shares its blocks, so they go with it.
__attribute__((destructor)) static void releaseBlocks(void) {
  while (!tileIsExiting() && blocks) {
    Block *block = blocks;
    blocks = block->next;
    tileReleaseInCudaContext(block->owner.context, releaseBlock, block);
    // Otherwise a graph is left, whose end the driver will post.
    if (!block->owner.capture || !sem_trywait(&block->retired))
      free(block);
  }
}
