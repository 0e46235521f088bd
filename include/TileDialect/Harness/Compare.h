//===- Compare.h - Results against what is expected -----------------------===//

#ifndef TILEDIALECT_HARNESS_COMPARE_H
#define TILEDIALECT_HARNESS_COMPARE_H

#include "TileDialect/Harness/Buffer.h"

namespace tile::harness {

/// What a buffer should hold.
struct Expectation {
  /// The elements, in row-major order.
  std::string elements;
  /// Nonzero for each element that may hold anything. Empty if there is none.
  std::string undefined;
  /// The error that a float may have, as a share of its own size plus that of
  /// its smaller neighbours, which allows for cancellation.
  double tolerance = 0;
  /// Whether zeros must agree in sign, and NaNs in payload.
  bool isBitwise = false;
  /// The error that each element may have, as the leading two bytes of an f64.
  /// Empty if all are zero.
  std::string bounds;

  /// Marks as undefined the elements in which `other` differs.
  void excuseDifferences(const Buffer &other);
  /// Lets each float that differs from `initial` be the next one up or down.
  void allowLastBit(const Buffer &initial);
  /// Lets each element be twice as far off as it is in `other`.
  void allowDifferences(const Buffer &other);
  /// The elements that are defined, but whose bounds are infinite.
  int64_t countUnbounded() const;
};

/// A tolerance of a few roundings to `type`.
double getDefaultTolerance(Element type);

/// The distance between the values of `type` that are as large as `value`.
double getSpacing(Element type, double value);

/// On a mismatch, gives the count, the worst element and its index.
Error compare(const Buffer &actual, const Expectation &expected);

} // namespace tile::harness

#endif // TILEDIALECT_HARNESS_COMPARE_H
