//===- Thread.c - The state of a calling thread ---------------------------===//

#include "Thread.h"

#include "TileDialect/Runtime/HostCalls.h"
#include "TileDialect/Runtime/Runtime.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local TileThread current;

TileThread *tileGetThread(void) { return &current; }

void tileFail(TileThread *thread, int32_t code, const char *format, ...) {
  if (thread->code != TILE_OK)
    return;
  thread->code = code;
  va_list values;
  va_start(values, format);
  vsnprintf(thread->message, sizeof thread->message, format, values);
  va_end(values);
}

void tileSetStream(void *stream) { current.call.stream = stream; }

int32_t tileGetStatus(void) { return current.code; }

const char *tileGetMessage(void) {
  return current.code == TILE_OK ? "" : current.message;
}

void tileClearStatus(void) { current.code = TILE_OK; }

void tileSynchronize(void) {
  const TileBackend *backend = getBackend(&current);
  record(&current, backend->synchronize(backend->self, current.call.stream));
}

void tileRequire(int64_t condition, const char *message) {
  if (!condition)
    tileFail(&current, TILE_INVALID_ARGUMENT, "%s", message);
}
