//===- Compiler.h - What tile-compile does, from C ----------------*- C -*-===//
//
// These are all that libTileCompilerCAPI exports. It has a private copy of MLIR
// and LLVM, so a process needs neither, and may hold any other version.
//
// Threads may work on different programs at once.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_CAPI_COMPILER_H
#define TILEDIALECT_CAPI_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Bytes that belong to somebody else, and that need not end in a zero.
typedef struct TileStringRef {
  const char *data;
  size_t length;
} TileStringRef;

typedef enum TileSeverity {
  TILE_SEVERITY_ERROR,
  TILE_SEVERITY_WARNING,
  /// More about the last diagnostic that was no note.
  TILE_SEVERITY_NOTE,
  TILE_SEVERITY_REMARK
} TileSeverity;

typedef struct TileDiagnostic {
  TileSeverity severity;
  TileStringRef message;
  /// Empty, and the numbers zero, if it is about no place. They count from 1.
  TileStringRef file;
  uint32_t line;
  uint32_t column;
} TileDiagnostic;

/// What either is given lasts until it returns.
typedef void (*TileDiagnosticHandler)(const TileDiagnostic *diagnostic,
                                      void *userData);
typedef void (*TileStringCallback)(TileStringRef bytes, void *userData);

typedef enum TileFormat {
  TILE_FORMAT_PTX,
  /// Needs ptxas.
  TILE_FORMAT_CUBIN,
  TILE_FORMAT_OBJECT,
  /// Needs `cc`, and libTileRuntime.a beside this library.
  TILE_FORMAT_SHARED_LIBRARY,
  /// The C header of an object or a shared library.
  TILE_FORMAT_HEADER
} TileFormat;

/// A program that has been lowered, and can be written in any format.
typedef struct TileProgram {
  void *ptr;
} TileProgram;

static inline bool tileProgramIsNull(TileProgram program) {
  return !program.ptr;
}

/// Reads and lowers `source`, which is text or bytecode, and which diagnostics
/// call `name`. `options` are tile-compile's, written as a pass's are:
/// "arch=sm_80 entry-name=layer explain". Gives a null program after an error.
///
/// `handler` gets the diagnostics of this call, and of each that emits the
/// program, on the calling thread. With none, they go to standard error.
TileProgram tileProgramCreate(TileStringRef name, TileStringRef source,
                              TileStringRef options,
                              TileDiagnosticHandler handler, void *userData);

/// Calls `callback` once, with all the bytes, or else returns false.
bool tileProgramEmit(TileProgram program, TileFormat format,
                     TileStringCallback callback, void *userData);

/// The program may be null.
void tileProgramDestroy(TileProgram program);

#ifdef __cplusplus
}
#endif

#endif // TILEDIALECT_CAPI_COMPILER_H
