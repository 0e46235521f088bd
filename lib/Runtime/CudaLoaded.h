//===- CudaLoaded.h - What compiled code has in each context ------*- C -*-===//

#ifndef TILEDIALECT_LIB_RUNTIME_CUDALOADED_H
#define TILEDIALECT_LIB_RUNTIME_CUDALOADED_H

#include "CudaDriver.h"

#pragma GCC visibility push(hidden)

/// A module, a kernel or a constant in one context. The lists of these start in
/// the compiled code, and only grow until that is unloaded, so a call reads
/// them with no lock.
typedef struct Loaded {
  struct Loaded *next;
  unsigned long long contextId;
  void *handle;
  int64_t residentClusters;
  /// Only the copy of the runtime that made the record may read the rest, since
  /// a caller may bring the back end of another release. A kernel needs no
  /// `release`, as it goes with its module.
  int (*release)(void *handle);
  void **list;
  struct Loaded *nextOwn;
} Loaded;

static inline const Loaded *findLoaded(void *const *list,
                                       unsigned long long contextId) {
  const Loaded *loaded = __atomic_load_n(list, __ATOMIC_ACQUIRE);
  while (loaded && loaded->contextId != contextId)
    loaded = loaded->next;
  return loaded;
}

/// Takes the lock for adding to the lists. Loading may allocate, which would
/// otherwise end a capture in progress. Returns the thread's mode of capture.
int tileBeginLoading(void);
void tileEndLoading(int mode);

TileStatus tileAddLoaded(void **list, Loaded value);

#pragma GCC visibility pop

#endif // TILEDIALECT_LIB_RUNTIME_CUDALOADED_H
