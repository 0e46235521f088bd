//===- Dialect.cpp - The dialect and its passes, in MLIR's C API ----------===//

#include "TileDialect/CAPI/Dialect.h"

#include "TileDialect/IR/TileDialect.h"
#include "TileDialect/Pipelines/Registration.h"
#include "mlir/CAPI/Registration.h"

using namespace mlir::tiles;

// Upstream's macro for this would register the dialect alone.
MlirDialectHandle mlirGetDialectHandle__tile__() {
  static MlirDialectRegistrationHooks hooks = {
      [](MlirDialectRegistry registry) {
        registerTileDialects(*unwrap(registry));
      },
      [](MlirContext context) {
        mlir::DialectRegistry registry;
        registerTileDialects(registry);
        unwrap(context)->appendDialectRegistry(registry);
        return wrap(unwrap(context)->getOrLoadDialect<TileDialect>());
      },
      [] { return wrap(TileDialect::getDialectNamespace()); }};
  return {&hooks};
}

void mlirRegisterTilePasses() { registerTilePasses(); }
