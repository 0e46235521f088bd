//===- Thread.h - The state of a calling thread -------------------*- C -*-===//

#ifndef TILEDIALECT_LIB_RUNTIME_THREAD_H
#define TILEDIALECT_LIB_RUNTIME_THREAD_H

#include "TileDialect/Runtime/Backend.h"

#pragma GCC visibility push(hidden)

enum { kMessageBytes = 512 };

typedef struct TileThread {
  const TileBackend *backend;
  void *stream;
  int32_t code;
  /// Stale unless `code` is a failure.
  char message[kMessageBytes];
} TileThread;

#ifdef __cplusplus
extern "C"
#endif
    TileThread *tileGetThread(void);

static inline const TileBackend *getBackend(const TileThread *thread) {
  return thread->backend ? thread->backend : tileGetCudaBackend();
}

/// Sets the thread's status, unless it has failed before.
void tileFail(TileThread *thread, int32_t code, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

static inline void record(TileThread *thread, TileStatus status) {
  if (status.code != TILE_OK)
    tileFail(thread, status.code, "%s", status.message);
}

#pragma GCC visibility pop

#endif // TILEDIALECT_LIB_RUNTIME_THREAD_H
