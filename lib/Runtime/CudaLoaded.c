//===- CudaLoaded.c - What compiled code has in each context --------------===//

#include "CudaLoaded.h"

#include "CudaContext.h"
#include "TileDialect/Runtime/HostCalls.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
/// All that this copy of the runtime has loaded.
static Loaded *own;

int tileBeginLoading(void) {
  int mode = kCudaCaptureRelaxed;
  tileCuda.cuThreadExchangeStreamCaptureMode(&mode);
  pthread_mutex_lock(&mutex);
  return mode;
}

void tileEndLoading(int mode) {
  pthread_mutex_unlock(&mutex);
  tileCuda.cuThreadExchangeStreamCaptureMode(&mode);
}

TileStatus tileAddLoaded(void **list, Loaded value) {
  Loaded *loaded = malloc(sizeof(Loaded));
  TileStatus status = {TILE_OK, ""};
  if (!loaded)
    status = (TileStatus){TILE_OUT_OF_MEMORY, "the host is out of memory"};
  else if (value.release)
    status = tileWatchCudaContext(value.contextId);
  if (!loaded || status.code != TILE_OK) {
    if (value.release)
      value.release(value.handle);
    free(loaded);
    return status;
  }
  *loaded = value;
  loaded->next = *list;
  loaded->list = list;
  loaded->nextOwn = own;
  own = loaded;
  __atomic_store_n(list, loaded, __ATOMIC_RELEASE);
  return status;
}

static void unload(void **list) {
  for (Loaded **link = &own; *link;) {
    Loaded *loaded = *link;
    if (loaded->list != list) {
      link = &loaded->nextOwn;
      continue;
    }
    *link = loaded->nextOwn;
    if (loaded->release)
      tileReleaseInCudaContext(loaded->contextId, loaded->release,
                               loaded->handle);
    free(loaded);
  }
}

void tileUnload(TileKernel *const *kernels, void **const *copies) {
  if (tileIsExiting())
    return;
  pthread_mutex_lock(&mutex);
  for (; *kernels; ++kernels) {
    unload(&(*kernels)->loaded);
    unload(&(*kernels)->module->loaded);
  }
  for (; *copies; ++copies)
    unload(*copies);
  pthread_mutex_unlock(&mutex);
}
