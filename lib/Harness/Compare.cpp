//===- Compare.cpp - Results against what is expected ---------------------===//

#include "TileDialect/Harness/Compare.h"

#include "TileDialect/Harness/Support.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <set>

namespace tile::harness {

/// The neighbours' size stands for the cancellation in a sum, which is done in
/// f16 at worst. So it counts for no more than this, however coarse the type.
constexpr double kMaxShareOfScale = 0x1p-6;
constexpr size_t kBoundBytes = 2;
constexpr int kBoundShift = 48;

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

double getSpacing(Element type, double value) {
  auto get = [&](int mantissaBits, int leastExponent) {
    return std::ldexp(1, std::max(std::ilogb(value), leastExponent) -
                             mantissaBits);
  };
  switch (type) {
  case Element::F8E5M2:
    return get(2, -14);
  case Element::F8E4M3FN:
    return get(3, -6);
  case Element::BF16:
    return get(7, -126);
  case Element::F16:
    return get(10, -14);
  case Element::F32:
    return get(23, -126);
  case Element::F64:
    return get(52, -1022);
  default:
    return 1;
  }
}

static double getBound(const Expectation &expected, size_t index) {
  uint64_t bits = 0;
  if (index < expected.bounds.size() / kBoundBytes)
    std::memcpy(&bits, &expected.bounds[index * kBoundBytes], kBoundBytes);
  bits <<= kBoundShift;
  return readNumber(Element::F64, &bits);
}

static void raiseBound(Expectation &expected, Element type, size_t index,
                       double bound) {
  if (bound <= getBound(expected, index))
    return;
  expected.bounds.resize(expected.elements.size() / getBytes(type) *
                         kBoundBytes);
  auto bits = static_cast<uint64_t>(readInteger(Element::I64, &bound));
  bits = ((bits - 1) >> kBoundShift) + 1;
  std::memcpy(&expected.bounds[index * kBoundBytes], &bits, kBoundBytes);
}

/// Calls `visit` with the position and both values of each element in which
/// `other` differs.
template <typename Visitor>
static void forEachDifference(const Expectation &expected, const Buffer &other,
                              Visitor &&visit) {
  Element type = other.getType();
  size_t bytes = getBytes(type);
  size_t index = 0;
  other.forEach([&](const char *element) {
    const char *wanted = &expected.elements[index * bytes];
    if (std::memcmp(element, wanted, bytes) != 0)
      visit(index, readNumber(type, element), readNumber(type, wanted));
    ++index;
  });
}

void Expectation::allowLastBit(const Buffer &initial) {
  Element type = initial.getType();
  if (isFloat(type))
    forEachDifference(*this, initial, [&](size_t index, double, double y) {
      if (std::isfinite(y) && y != 0)
        raiseBound(*this, type, index, getSpacing(type, y));
    });
}

void Expectation::allowDifferences(const Buffer &other) {
  Element type = other.getType();
  forEachDifference(*this, other, [&](size_t index, double x, double y) {
    if (x == y || (std::isnan(x) && std::isnan(y)))
      return;
    double error = std::fabs(x - y);
    // One step of the difference may be the last rounding's alone.
    raiseBound(*this, type, index,
               std::isfinite(error)
                   ? std::max(error, 2 * error - getSpacing(type, y))
                   : HUGE_VAL);
  });
}

int64_t Expectation::countUnbounded() const {
  int64_t count = 0;
  for (size_t i = 0; i < bounds.size() / kBoundBytes; ++i)
    count +=
        std::isinf(getBound(*this, i)) && (undefined.empty() || !undefined[i]);
  return count;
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

/// The size of the elements around one. It comes from the smaller ones, so
/// masks and outliers do not count, however many or large they are.
static double getLocalScale(Element type, const std::string &elements,
                            int64_t index) {
  constexpr int64_t kNeighbours = 32;
  // The root mean square of normal data, over the lower quartile of its sizes.
  constexpr double kPerQuartile = 3;
  int64_t bytes = getBytes(type);
  int64_t total = static_cast<int64_t>(elements.size()) / bytes;
  int64_t end = std::min(std::max(index + kNeighbours / 2, kNeighbours), total);
  std::set<double> sizes;
  for (int64_t i = std::max<int64_t>(end - kNeighbours, 0); i < end; ++i)
    if (double size = std::fabs(readNumber(type, &elements[i * bytes]));
        std::isfinite(size) && size > 0)
      sizes.insert(size);
  if (sizes.size() < 2)
    return 0;
  return kPerQuartile *
         *std::next(sizes.begin(), static_cast<int>(sizes.size() - 1) / 4);
}

static bool isAllowed(const Expectation &expected, Element type, int64_t index,
                      double x, double y) {
  double bound = getBound(expected, index);
  double error = std::fabs(x - y);
  if (std::isinf(bound) || (bound > 0 && error <= bound))
    return true;
  if (!isFloat(type) || expected.isBitwise)
    return false;
  if (!std::isfinite(y))
    return std::isnan(x) && std::isnan(y);
  error -= expected.tolerance * std::fabs(y);
  return error <= 0 ||
         (expected.tolerance > 0 &&
          error <= std::min(expected.tolerance, kMaxShareOfScale) *
                       getLocalScale(type, expected.elements, index));
}

static std::string formatElement(const Layout &layout, const char *address) {
  if (isFloat(layout.type))
    return formatNumber(readNumber(layout.type, address));
  if (!layout.isUnsigned)
    return std::to_string(readInteger(layout.type, address));
  uint64_t bits = 0;
  std::memcpy(&bits, address, getBytes(layout.type));
  return std::to_string(bits);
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
    if (isAllowed(expected, type, i, x, y))
      continue;
    double error = std::fabs(x - y);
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
  const Layout &layout = actual.getLayout();
  return Error(std::to_string(count) + " of " + std::to_string(total) +
               " elements differ, from " + formatIndex(layout.sizes, first) +
               " on; the worst is " + formatIndex(layout.sizes, worst) +
               ", which is " + formatElement(layout, &elements[worst * bytes]) +
               ", not " +
               formatElement(layout, &expected.elements[worst * bytes]));
}

} // namespace tile::harness
