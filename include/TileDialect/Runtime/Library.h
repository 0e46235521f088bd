//===- Library.h - How compiled code describes itself -------------*- C -*-===//
//
// A shared library from tile-compile exports a `TileLibrary`, through which a
// runner can call its functions without having seen their header.
//
// The compiler builds these structures. Each field takes eight bytes.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_RUNTIME_LIBRARY_H
#define TILEDIALECT_RUNTIME_LIBRARY_H

#include "TileDialect/Runtime/Backend.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The name to give to `dlsym`. The symbol is the structure itself.
#define TILE_LIBRARY_SYMBOL "tileLibrary"

/// A size, stride or offset that the signature leaves open.
#define TILE_DYNAMIC INT64_MIN

/// The rank of a parameter that is no memref.
#define TILE_SCALAR (-1)

typedef struct TileParameter {
  /// Its `tile.name`, or empty.
  const char *name;
  /// A `TileElement`.
  int64_t element;
  int64_t rank;
  const int64_t *sizes;
  /// In elements. Null if the memref must be row-major, with no gaps.
  const int64_t *strides;
  /// The layout's offset. A caller passes the first element whatever this is.
  int64_t offset;
  /// Set if host code touches the elements, so that they must be host memory.
  int64_t onHost;
} TileParameter;

typedef struct TileFunction {
  int64_t abiVersion;
  /// The name of the `func.func`.
  const char *name;
  int64_t numParameters;
  const TileParameter *parameters;
  /// Calls it with MLIR's expanded arguments, eight bytes to each.
  void (*invoke)(const int64_t *words);

  // Code that was compiled earlier has only the members above, and uses only
  // `tileCall`.

  /// The bytes that such a call borrows as it starts. Null if it borrows none.
  int64_t (*measure)(const int64_t *words);
  /// For each parameter, whether it is unsigned. Null if none is.
  const uint8_t *isUnsigned;
} TileFunction;

/// Checks `arguments` against the signature, and calls the function on a stream
/// of a back end, where null means CUDA. Each argument points to a
/// `TileBuffer`, or to a scalar of `tileGetElementBytes` bytes.
TileStatus tileCall(const TileFunction *function, const void *const *arguments,
                    void *stream, const TileBackend *backend);

/// Gives the bytes that `tileCallWithWorkspace` needs for these arguments,
/// whose data may be null. It uses no device.
TileStatus tileGetWorkspaceSize(const TileFunction *function,
                                const void *const *arguments, int64_t *bytes);

/// Like `tileCall` on CUDA, but the function's temporaries go in the caller's
/// device memory, which may have any alignment.
TileStatus tileCallWithWorkspace(const TileFunction *function,
                                 const void *const *arguments, void *workspace,
                                 int64_t bytes, void *stream);

typedef struct TileLibrary {
  int64_t abiVersion;
  int64_t numFunctions;
  const TileFunction *const *functions;
  /// The `tileCall` of the runtime that this library is linked with. No other
  /// may be used on its functions.
  TileStatus (*call)(const TileFunction *function, const void *const *arguments,
                     void *stream, const TileBackend *backend);
} TileLibrary;

#ifdef __cplusplus
}
#endif

#endif // TILEDIALECT_RUNTIME_LIBRARY_H
