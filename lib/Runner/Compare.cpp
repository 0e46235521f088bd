//===- Compare.cpp - Results against what is expected ---------------------===//

#include "TileDialect/Runner/Compare.h"

#include "TileDialect/Runner/Support.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace tile::runner {

/// The buffer's scale stands for the cancellation in a sum, which is done in
/// f16 at worst. So it counts for no more than this, however coarse the type.
constexpr double kMaxShareOfScale = 0x1p-6;

double getDefaultTolerance(Element type) {
  switch (type) {
  case Element::F8E5M2:
    return 0x1p-2;
  case Element::F8E4M3FN:
    return 0x1p-3;
  case Element::BF16:
    return 0x1p-6;
  case Element::F16:
    return 0x1p-8;
  case Element::F32:
    return 0x1p-13;
  case Element::F64:
    return 0x1p-36;
  default:
    return 0;
  }
}

void Expectation::excuseDifferences(const Buffer &other) {
  std::string others = other.pack();
  if (others == elements)
    return;
  size_t bytes = getBytes(other.getType());
  undefined.resize(elements.size() / bytes);
  for (size_t at = 0; at < elements.size(); ++at)
    if (elements[at] != others[at])
      undefined[at / bytes] = 1;
}

static double getRootMeanSquare(Element type, const std::string &elements) {
  double sum = 0;
  double count = 0;
  for (size_t at = 0; at < elements.size(); at += getBytes(type)) {
    double value = readNumber(type, &elements[at]);
    if (std::isfinite(value * value)) {
      sum += value * value;
      ++count;
    }
  }
  return std::sqrt(sum / std::max(count, 1.0));
}

static std::string formatElement(Element type, const char *address) {
  return isFloat(type) ? formatNumber(readNumber(type, address))
                       : std::to_string(readInteger(type, address));
}

Error compare(const Buffer &actual, const Expectation &expected) {
  std::string elements = actual.pack();
  if (elements == expected.elements)
    return {};
  if (elements.size() != expected.elements.size())
    return Error("it has another size than expected");
  Element type = actual.getType();
  int64_t bytes = getBytes(type);
  int64_t total = actual.getLayout().getNumElements();
  double floor = std::min(expected.tolerance, kMaxShareOfScale) *
                 getRootMeanSquare(type, expected.elements);
  int64_t count = 0;
  int64_t first = 0;
  int64_t worst = 0;
  double worstError = -1;
  for (int64_t i = 0; i < total; ++i) {
    const char *got = &elements[i * bytes];
    const char *wanted = &expected.elements[i * bytes];
    if (!std::memcmp(got, wanted, bytes) ||
        (!expected.undefined.empty() && expected.undefined[i]))
      continue;
    double x = readNumber(type, got);
    double y = readNumber(type, wanted);
    double error = std::fabs(x - y);
    if (isFloat(type) && !expected.isBitwise &&
        ((std::isnan(x) && std::isnan(y)) ||
         (std::isfinite(y) &&
          error <= expected.tolerance * std::fabs(y) + floor)))
      continue;
    if (!count++)
      first = i;
    if (std::isnan(error))
      error = std::numeric_limits<double>::infinity();
    if (error > worstError) {
      worstError = error;
      worst = i;
    }
  }
  if (!count)
    return {};
  const Shape &shape = actual.getLayout().sizes;
  return Error(std::to_string(count) + " of " + std::to_string(total) +
               " elements differ, from " + formatIndex(shape, first) +
               " on; the worst is " + formatIndex(shape, worst) +
               ", which is " + formatElement(type, &elements[worst * bytes]) +
               ", not " +
               formatElement(type, &expected.elements[worst * bytes]));
}

} // namespace tile::runner
