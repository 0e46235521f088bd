//===- Arguments.c - Checking and unpacking the arguments of a call -------===//

#include "Arguments.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/// MLIR expands a memref into these words, then its sizes, then its strides.
enum { kAllocatedWord, kAlignedWord, kOffsetWord, kHeaderWords };

static int64_t countWords(const TileParameter *parameter) {
  return parameter->rank == TILE_SCALAR ? 1
                                        : kHeaderWords + 2 * parameter->rank;
}

int64_t tileCountWords(const TileFunction *function) {
  int64_t count = 1;
  for (int64_t i = 0; i < function->numParameters; ++i)
    count += countWords(&function->parameters[i]);
  return count;
}

TileStatus tileReject(const TileFunction *function, int64_t index,
                      const char *format, ...) {
  char *message = tileGetThread()->message;
  const char *name = index < function->numParameters
                         ? function->parameters[index].name
                         : "the workspace";
  int length = snprintf(
      message, kMessageBytes, "argument %" PRId64 "%s%.128s%s of %.128s ",
      index, *name ? " (" : "", name, *name ? ")" : "", function->name);
  va_list values;
  va_start(values, format);
  vsnprintf(message + length, (size_t)(kMessageBytes - length), format, values);
  va_end(values);
  return (TileStatus){TILE_INVALID_ARGUMENT, message};
}

static TileStatus unpackSizes(const TileFunction *function, int64_t index,
                              const TileBuffer *buffer, int64_t *sizes) {
  const TileParameter *parameter = &function->parameters[index];
  if (buffer->rank != parameter->rank)
    return tileReject(function, index,
                      "has rank %" PRId64 ", but needs %" PRId64, buffer->rank,
                      parameter->rank);
  if (buffer->rank > 0 && !buffer->sizes)
    return tileReject(function, index, "has no sizes");
  int64_t bytes = tileGetElementBytes(parameter->element);
  for (int64_t dim = 0; dim < buffer->rank; ++dim) {
    int64_t size = buffer->sizes[dim], needed = parameter->sizes[dim];
    if (size < 0)
      return tileReject(function, index,
                        "has a negative size in dimension %" PRId64, dim);
    if (needed != TILE_DYNAMIC && size != needed)
      return tileReject(function, index,
                        "has size %" PRId64 " in dimension %" PRId64
                        ", but needs %" PRId64,
                        size, dim, needed);
    if (size > 0 && __builtin_mul_overflow(bytes, size, &bytes))
      return tileReject(function, index, "has 2^63 bytes or more");
    sizes[dim] = size;
  }
  return (TileStatus){TILE_OK, ""};
}

static TileStatus unpackBuffer(const TileFunction *function, int64_t index,
                               const TileBuffer *buffer, bool needsData,
                               int64_t *words) {
  const TileParameter *parameter = &function->parameters[index];
  int64_t *sizes = words + kHeaderWords, *strides = sizes + parameter->rank;
  TILE_TRY(unpackSizes(function, index, buffer, sizes));
  bool empty = false;
  for (int64_t dim = 0; dim < buffer->rank; ++dim)
    empty |= sizes[dim] == 0;

  int64_t dense = 1;
  for (int64_t dim = buffer->rank - 1; dim >= 0; --dim) {
    int64_t stride = buffer->strides ? buffer->strides[dim] : dense;
    int64_t needed = parameter->strides ? parameter->strides[dim] : dense;
    // Frameworks put anything in a stride that no step is ever taken along.
    if (needed != TILE_DYNAMIC && stride != needed && sizes[dim] > 1 && !empty)
      return tileReject(function, index,
                        "has stride %" PRId64 " in dimension %" PRId64
                        ", but needs %" PRId64,
                        stride, dim, needed);
    strides[dim] = needed == TILE_DYNAMIC ? stride : needed;
    dense *= sizes[dim];
  }

  int64_t elementBytes = tileGetElementBytes(parameter->element);
  uintptr_t address = (uintptr_t)buffer->data;
  if (!address && !empty && needsData)
    return tileReject(function, index, "has null data");
  if (address & (uintptr_t)(elementBytes - 1))
    return tileReject(function, index,
                      "is not aligned to its elements of %" PRId64 " bytes",
                      elementBytes);
  int64_t offset = parameter->offset == TILE_DYNAMIC ? 0 : parameter->offset;
  words[kAllocatedWord] = words[kAlignedWord] =
      (int64_t)(address - (uintptr_t)offset * (uintptr_t)elementBytes);
  words[kOffsetWord] = offset;
  return (TileStatus){TILE_OK, ""};
}

static TileStatus unpack(const TileFunction *function, int64_t index,
                         const void *argument, bool needsData, int64_t *words) {
  const TileParameter *parameter = &function->parameters[index];
  if (!argument)
    return tileReject(function, index, "is null");
  if (parameter->rank != TILE_SCALAR)
    return unpackBuffer(function, index, argument, needsData, words);
  *words = 0;
  memcpy(words, argument, (size_t)tileGetElementBytes(parameter->element));
  return (TileStatus){TILE_OK, ""};
}

TileStatus tileUnpack(const TileFunction *function,
                      const void *const *arguments, bool needsData,
                      int64_t *words) {
  for (int64_t i = 0; i < function->numParameters; ++i) {
    TILE_TRY(unpack(function, i, arguments[i], needsData, words));
    words += countWords(&function->parameters[i]);
  }
  return (TileStatus){TILE_OK, ""};
}
