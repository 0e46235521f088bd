//===- Registration.h - Making the compiler available ---------------------===//

#ifndef TILEDIALECT_PIPELINES_REGISTRATION_H
#define TILEDIALECT_PIPELINES_REGISTRATION_H

namespace mlir {
class DialectRegistry;

namespace tiles {

/// Adds the tile dialect, and the upstream dialects and interfaces that its
/// programs and passes use.
void registerTileDialects(DialectRegistry &registry);

/// Registers every pass and pipeline of this project. It may be called twice.
void registerTilePasses();

} // namespace tiles
} // namespace mlir

#endif // TILEDIALECT_PIPELINES_REGISTRATION_H
