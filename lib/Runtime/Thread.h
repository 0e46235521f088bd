//===- Thread.h - The state of a calling thread -------------------*- C -*-===//

#ifndef TILEDIALECT_LIB_RUNTIME_THREAD_H
#define TILEDIALECT_LIB_RUNTIME_THREAD_H

#include "TileDialect/Runtime/Backend.h"

#include <stdbool.h>

#pragma GCC visibility push(hidden)

enum { kMessageBytes = 512 };

/// What a C entry sets, and puts back when it returns.
typedef struct TileCallState {
  const TileBackend *backend;
  void *stream;
  /// The workspace that the caller lent, or null.
  void *loan;
  /// The entry's own function takes it, and so none that it calls.
  bool isLoanTaken;
} TileCallState;

typedef struct TileThread {
  TileCallState call;
  int32_t code;
  /// Stale unless `code` is a failure.
  char message[kMessageBytes];
} TileThread;

#ifdef __cplusplus
extern "C"
#endif
    TileThread *tileGetThread(void);

static inline const TileBackend *getBackend(const TileThread *thread) {
  return thread->call.backend ? thread->call.backend : tileGetCudaBackend();
}

/// Sets the thread's status, unless it has failed before.
void tileFail(TileThread *thread, int32_t code, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

static inline void record(TileThread *thread, TileStatus status) {
  if (status.code != TILE_OK)
    tileFail(thread, status.code, "%s", status.message);
}

#define TILE_TRY(call)                                                         \
  do {                                                                         \
    TileStatus tried = (call);                                                 \
    if (tried.code != TILE_OK)                                                 \
      return tried;                                                            \
  } while (0)

#pragma GCC visibility pop

#endif // TILEDIALECT_LIB_RUNTIME_THREAD_H
