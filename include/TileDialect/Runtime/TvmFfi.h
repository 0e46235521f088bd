//===- TvmFfi.h - What a library's TVM-FFI functions call ---------*- C -*-===//
//
// Each has TVM-FFI's calling convention, with a `TileFunction` for the handle.
// Only a runtime that was built with TVM-FFI's headers has them.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_RUNTIME_TVMFFI_H
#define TILEDIALECT_RUNTIME_TVMFFI_H

#include "TileDialect/Runtime/Library.h"

#include <tvm/ffi/c_api.h>

/// Calls the function on the stream that the framework has set. One more
/// argument than it has parameters is its workspace.
int tileCallFromTvmFfi(const TileFunction *function, const TVMFFIAny *values,
                       int32_t count, TVMFFIAny *result);

/// Gives the bytes of that workspace. A shape may stand for a tensor.
int tileMeasureFromTvmFfi(const TileFunction *function, const TVMFFIAny *values,
                          int32_t count, TVMFFIAny *result);

#endif // TILEDIALECT_RUNTIME_TVMFFI_H
