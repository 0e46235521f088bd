//===- Call.c - What the C entries call -----------------------------------===//

#include "Arguments.h"

#include <inttypes.h>
#include <stddef.h>

/// What compiled code takes its workspace to have.
enum { kWorkspaceAlignment = 256 };

static TileStatus checkVersion(const TileFunction *function) {
  if (function->abiVersion == TILE_ABI_VERSION)
    return (TileStatus){TILE_OK, ""};
  return (TileStatus){
      TILE_WRONG_ABI,
      "the code was compiled for another version of the tile runtime"};
}

static TileStatus invoke(const TileFunction *function, const int64_t *words,
                         void *loan, void *stream, const TileBackend *backend) {
  TileThread *thread = tileGetThread();
  TileCallState outer = thread->call;
  thread->call = (TileCallState){backend, stream, loan, /*isLoanTaken=*/false};
  thread->code = TILE_OK;
  function->invoke(words);
  TileStatus status = {thread->code,
                       thread->code == TILE_OK ? "" : thread->message};
  thread->call = outer;
  thread->code = TILE_OK;
  return status;
}

TileStatus tileCall(const TileFunction *function, const void *const *arguments,
                    void *stream, const TileBackend *backend) {
  TILE_TRY(checkVersion(function));
  int64_t words[tileCountWords(function)];
  TILE_TRY(tileUnpack(function, arguments, /*needsData=*/true, words));
  return invoke(function, words, /*loan=*/NULL, stream, backend);
}

/// Frameworks align their memory in different ways, so this allows for any.
static int64_t measure(const TileFunction *function, const int64_t *words) {
  int64_t bytes = function->measure ? function->measure(words) : 0;
  return bytes ? bytes + kWorkspaceAlignment : 0;
}

TileStatus tileGetWorkspaceSize(const TileFunction *function,
                                const void *const *arguments, int64_t *bytes) {
  TILE_TRY(checkVersion(function));
  int64_t words[tileCountWords(function)];
  TILE_TRY(tileUnpack(function, arguments, /*needsData=*/false, words));
  if (!bytes)
    return tileReject(function, function->numParameters,
                      "has no place for its size");
  *bytes = measure(function, words);
  return (TileStatus){TILE_OK, ""};
}

TileStatus tileCallWithWorkspace(const TileFunction *function,
                                 const void *const *arguments, void *workspace,
                                 int64_t bytes, void *stream) {
  TILE_TRY(checkVersion(function));
  int64_t words[tileCountWords(function)];
  TILE_TRY(tileUnpack(function, arguments, /*needsData=*/true, words));
  int64_t needed = measure(function, words);
  if (bytes < needed)
    return tileReject(function, function->numParameters,
                      "has %" PRId64 " bytes, but needs %" PRId64, bytes,
                      needed);
  if (needed && !workspace)
    return tileReject(function, function->numParameters, "is null");
  uintptr_t padding = -(uintptr_t)workspace % kWorkspaceAlignment;
  return invoke(function, words, needed ? (char *)workspace + padding : NULL,
                stream, /*backend=*/NULL);
}
