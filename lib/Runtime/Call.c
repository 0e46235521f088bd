//===- Call.c - Checking and unpacking the arguments of a C entry ---------===//

#include "Thread.h"
#include "TileDialect/Runtime/Library.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/// MLIR expands a memref into these words, then its sizes, then its strides.
enum { kAllocatedWord, kAlignedWord, kOffsetWord, kHeaderWords };

static int64_t countWords(const TileParameter *parameter) {
  return parameter->rank == TILE_SCALAR ? 1
                                        : kHeaderWords + 2 * parameter->rank;
}

__attribute__((format(printf, 3, 4), cold)) static bool
reject(const TileFunction *function, int64_t index, const char *format, ...) {
  char reason[kMessageBytes];
  va_list values;
  va_start(values, format);
  vsnprintf(reason, sizeof reason, format, values);
  va_end(values);
  const char *name = function->parameters[index].name;
  tileFail(tileGetThread(), TILE_INVALID_ARGUMENT,
           "argument %" PRId64 "%s%s%s of %s %s", index, *name ? " (" : "",
           name, *name ? ")" : "", function->name, reason);
  return false;
}

static bool unpackSizes(const TileFunction *function, int64_t index,
                        const TileBuffer *buffer, int64_t *sizes) {
  const TileParameter *parameter = &function->parameters[index];
  if (buffer->rank != parameter->rank)
    return reject(function, index, "has rank %" PRId64 ", but needs %" PRId64,
                  buffer->rank, parameter->rank);
  if (buffer->rank > 0 && !buffer->sizes)
    return reject(function, index, "has no sizes");
  int64_t bytes = tileGetElementBytes(parameter->element);
  for (int64_t dim = 0; dim < buffer->rank; ++dim) {
    int64_t size = buffer->sizes[dim], needed = parameter->sizes[dim];
    if (size < 0)
      return reject(function, index,
                    "has a negative size in dimension %" PRId64, dim);
    if (needed != TILE_DYNAMIC && size != needed)
      return reject(function, index,
                    "has size %" PRId64 " in dimension %" PRId64
                    ", but needs %" PRId64,
                    size, dim, needed);
    if (size > 0 && __builtin_mul_overflow(bytes, size, &bytes))
      return reject(function, index, "has 2^63 bytes or more");
    sizes[dim] = size;
  }
  return true;
}

static bool unpackBuffer(const TileFunction *function, int64_t index,
                         const TileBuffer *buffer, int64_t *words) {
  const TileParameter *parameter = &function->parameters[index];
  int64_t *sizes = words + kHeaderWords, *strides = sizes + parameter->rank;
  if (!unpackSizes(function, index, buffer, sizes))
    return false;
  bool empty = false;
  for (int64_t dim = 0; dim < buffer->rank; ++dim)
    empty |= sizes[dim] == 0;

  int64_t dense = 1;
  for (int64_t dim = buffer->rank - 1; dim >= 0; --dim) {
    int64_t stride = buffer->strides ? buffer->strides[dim] : dense;
    int64_t needed = parameter->strides ? parameter->strides[dim] : dense;
    // Frameworks put anything in a stride that no step is ever taken along.
    if (needed != TILE_DYNAMIC && stride != needed && sizes[dim] > 1 && !empty)
      return reject(function, index,
                    "has stride %" PRId64 " in dimension %" PRId64
                    ", but needs %" PRId64,
                    stride, dim, needed);
    strides[dim] = needed == TILE_DYNAMIC ? stride : needed;
    dense *= sizes[dim];
  }

  int64_t elementBytes = tileGetElementBytes(parameter->element);
  uintptr_t address = (uintptr_t)buffer->data;
  if (!address && !empty)
    return reject(function, index, "has null data");
  if (address & (uintptr_t)(elementBytes - 1))
    return reject(function, index,
                  "is not aligned to its elements of %" PRId64 " bytes",
                  elementBytes);
  int64_t offset = parameter->offset == TILE_DYNAMIC ? 0 : parameter->offset;
  words[kAllocatedWord] = words[kAlignedWord] =
      (int64_t)(address - (uintptr_t)offset * (uintptr_t)elementBytes);
  words[kOffsetWord] = offset;
  return true;
}

static bool unpack(const TileFunction *function, int64_t index,
                   const void *argument, int64_t *words) {
  const TileParameter *parameter = &function->parameters[index];
  if (!argument)
    return reject(function, index, "is null");
  if (parameter->rank != TILE_SCALAR)
    return unpackBuffer(function, index, argument, words);
  *words = 0;
  memcpy(words, argument, (size_t)tileGetElementBytes(parameter->element));
  return true;
}

static void invoke(const TileFunction *function, const void *const *arguments) {
  int64_t numWords = 1;
  for (int64_t i = 0; i < function->numParameters; ++i)
    numWords += countWords(&function->parameters[i]);
  int64_t words[numWords];
  int64_t *next = words;
  for (int64_t i = 0; i < function->numParameters; ++i) {
    if (!unpack(function, i, arguments[i], next))
      return;
    next += countWords(&function->parameters[i]);
  }
  function->invoke(words);
}

TileStatus tileCall(const TileFunction *function, const void *const *arguments,
                    void *stream, const TileBackend *backend) {
  if (function->abiVersion != TILE_ABI_VERSION)
    return (TileStatus){
        TILE_WRONG_ABI,
        "the code was compiled for another version of the tile runtime"};

  TileThread *thread = tileGetThread();
  const TileBackend *outerBackend = thread->backend;
  void *outerStream = thread->stream;
  thread->backend = backend;
  thread->stream = stream;
  thread->code = TILE_OK;
  invoke(function, arguments);
  TileStatus status = {thread->code,
                       thread->code == TILE_OK ? "" : thread->message};
  thread->backend = outerBackend;
  thread->stream = outerStream;
  thread->code = TILE_OK;
  return status;
}
