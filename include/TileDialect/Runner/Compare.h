//===- Compare.h - Results against what is expected -----------------------===//

#ifndef TILEDIALECT_RUNNER_COMPARE_H
#define TILEDIALECT_RUNNER_COMPARE_H

#include "TileDialect/Runner/Buffer.h"

namespace tile::runner {

/// What a buffer should hold.
struct Expectation {
  /// The elements, in row-major order.
  std::string elements;
  /// Nonzero for each element that may hold anything. Empty if there is none.
  std::string undefined;
  /// The error that a float may have, as a share of its own size plus the root
  /// mean square of the buffer. Integers must always be equal.
  double tolerance = 0;
  /// Whether zeros must agree in sign, and NaNs in payload.
  bool isBitwise = false;

  /// Marks as undefined the elements in which `other` differs.
  void excuseDifferences(const Buffer &other);
};

/// A tolerance of a few roundings to `type`.
double getDefaultTolerance(Element type);

/// On a mismatch, gives the count, the worst element and its index.
Error compare(const Buffer &actual, const Expectation &expected);

} // namespace tile::runner

#endif // TILEDIALECT_RUNNER_COMPARE_H
