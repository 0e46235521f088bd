//===- Dialect.h - The dialect and its passes, in MLIR's C API ----*- C -*-===//
//
// These are in libTileDialectCAPI, along with MLIR's own `mlir-c/IR.h`,
// `mlir-c/Pass.h` and `mlir-c/RegisterEverything.h`. It uses MLIR 22's shared
// libraries.
//
//===----------------------------------------------------------------------===//

#ifndef TILEDIALECT_CAPI_DIALECT_H
#define TILEDIALECT_CAPI_DIALECT_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The handle also registers the interfaces that the passes need.
MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Tile, tile);

/// Makes every pass and pipeline available by name. It may be called twice.
MLIR_CAPI_EXPORTED void mlirRegisterTilePasses(void);

#ifdef __cplusplus
}
#endif

#endif // TILEDIALECT_CAPI_DIALECT_H
