//===- Masks.h - Scores that indices hide ---------------------------------===//

#ifndef TILEDIALECT_LIB_GRAPH_MASKS_H
#define TILEDIALECT_LIB_GRAPH_MASKS_H

#include "TileDialect/Graph/Nest.h"

namespace mlir::tiles::graph {

/// `value`, with its constants folded, and without its sums with zero.
Expr simplifyRelaxed(ExprPool &pool, Expr value);

/// `value`, with each comparison of the key with a number that is the same for
/// all keys and `rows` as a guard.
Expr exposeGuards(ExprPool &pool, Expr value, Expr key, ArrayRef<Expr> rows);

/// Beside a number this large, a modest score is lost in f32.
constexpr double kAbsorbing = 0x1p53;
/// A score that is at most this gives a row's keys no weight, all but always.
constexpr double kHidden = -1000;

/// Within these, a scale changes neither what is finite nor what is modest.
constexpr double kLeastScale = 0x1p-12, kMostScale = 0x1p12;

/// A value as `core * scale`.
struct Scaled {
  Expr core;
  double scale = 1;
};

/// For a score that only a maximum and its exponentials see. The core has the
/// masks that follow from indices as one select around it, where it can. The
/// scale is positive.
Scaled normalizeScore(ExprPool &pool, Expr score, Expr key);

} // namespace mlir::tiles::graph

#endif // TILEDIALECT_LIB_GRAPH_MASKS_H
