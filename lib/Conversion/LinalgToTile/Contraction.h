//===- Contraction.h - Recognising sums of products -----------------------===//

#ifndef TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_CONTRACTION_H
#define TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_CONTRACTION_H

#include "LoopNest.h"
#include "TileDialect/IR/TileDialect.h"

namespace mlir::tiles {

/// A convolution whose image `tile.copy` can gather with `im2col`.
struct Im2col {
  /// The image itself, where the op reads a padded copy of it.
  Value image;
  Im2colAttr geometry;
  /// The loops over the batch and the output's rows and columns.
  Loops pixels;
  /// The loops over the filter's taps, and then the one over the channels.
  Loops taps;
  /// The ops that built the padded copy, users first.
  SmallVector<Operation *> padding;
  /// Those of the image that must now come after the launch.
  SmallVector<Operation *> deallocs;
};

/// `output += a · b`, for a matmul or a convolution alike.
struct Contraction {
  Access a, b;
  /// The loops of both operands and the output; of `a` and the output; of `b`
  /// and the output; and of both operands alone. Only `batch` can be empty.
  Loops batch, m, n, k;
  /// The type that the gemm sums in, which is at least as wide as the output.
  Type sumType;
  std::optional<Im2col> im2col;
};

/// Succeeds if `tile.gemm` can compute the root.
std::optional<Contraction> matchContraction(const Group &group);

std::optional<Im2col> matchIm2col(const Group &group,
                                  const Contraction &contraction);

} // namespace mlir::tiles

#endif // TILEDIALECT_LIB_CONVERSION_LINALGTOTILE_CONTRACTION_H
