//===- Arguments.h - Checking and unpacking a call's arguments ----*- C -*-===//

#ifndef TILEDIALECT_LIB_RUNTIME_ARGUMENTS_H
#define TILEDIALECT_LIB_RUNTIME_ARGUMENTS_H

#include "Thread.h"
#include "TileDialect/Runtime/Library.h"

#pragma GCC visibility push(hidden)

/// Enough for the function's expanded arguments, and never zero.
int64_t tileCountWords(const TileFunction *function);

/// Checks `arguments` against the signature, and expands them into `words`.
TileStatus tileUnpack(const TileFunction *function,
                      const void *const *arguments, bool needsData,
                      int64_t *words);

/// A failure whose message starts by naming an argument. The one after the last
/// is the workspace.
TileStatus tileReject(const TileFunction *function, int64_t index,
                      const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

#pragma GCC visibility pop

#endif // TILEDIALECT_LIB_RUNTIME_ARGUMENTS_H
