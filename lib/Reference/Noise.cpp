//===- Noise.cpp - The errors that a kernel is allowed --------------------===//

#include "Noise.h"

#include "TileDialect/Harness/Compare.h"
#include "TileDialect/Harness/Support.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>

namespace tile::reference {

using harness::Element;

/// The terms that a tensor core adds to its accumulator at once.
constexpr double kCoreDepth = 16;
/// Errors that are independent grow as the root of their number. This many
/// times that is well past the largest of millions.
constexpr double kSpread = 3;

double getRoundingUnit(Element type) { return getSpacing(type, 1) / 2; }

void Noise::start(uint64_t newSeed) {
  if (!isOn())
    exactDraws = draws;
  seed = newSeed;
  draws = 0;
}

std::optional<Noise::Draw> Noise::draw(uint64_t site, double value) {
  // Noise must not keep a loop from converging for ever.
  constexpr uint64_t kMaxGrowth = 4;
  if (++draws > kMaxGrowth * exactDraws || !isOn() || !std::isfinite(value))
    return std::nullopt;
  uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  harness::Random ofSite(harness::Random(seed).next() + site);
  double shared = ofSite.nextSigned();
  return Draw{shared, harness::Random(ofSite.next() ^ bits).nextSigned()};
}

/// The nearest value of `type` on the other side from where `value` rounds to.
static double roundAway(Element type, double value) {
  double rounded = 0;
  writeFloat(type, &rounded, value);
  rounded = readNumber(type, &rounded);
  if (rounded == value || !std::isfinite(rounded))
    return value;
  return rounded + std::copysign(getSpacing(type, value), value - rounded);
}

double Noise::shake(const OpFreedom &freedom, double value, double operands) {
  std::optional<Draw> error = draw(freedom.site, value);
  if (!error)
    return value;
  if (freedom.mayFlush && std::fabs(value) < FLT_MIN && error->shared > 0)
    return std::copysign(0.0, value);
  if (!std::isfinite(operands))
    operands = 0;
  value += (error->shared + error->own) *
           ((freedom.relative + freedom.relativeGrowth * operands) *
                std::fabs(value) +
            freedom.absolute + freedom.absoluteGrowth * operands);
  return freedom.mayStayWide && error->own > 0 ? roundAway(freedom.type, value)
                                               : value;
}

double Noise::shake(const SumFreedom &freedom, const Sum &sum) {
  double value = sum.start + sum.total;
  std::optional<Draw> error = draw(freedom.site, value);
  if (!error || sum.squares == 0 || !std::isfinite(sum.squares))
    return value;
  // A partial sum is about as large as this, in whatever order it is made.
  double size = std::sqrt(sum.squares) + std::fabs(sum.total);
  double withStart = size + std::fabs(sum.start);
  value += freedom.unit * withStart * std::sqrt(sum.count) *
           (error->shared + kSpread * error->own);
  value += freedom.termUnit * (error->shared * sum.total +
                               kSpread * error->own * std::sqrt(sum.squares));
  // Each cut makes the accumulator and the terms a little smaller. The terms'
  // errors cancel as far as their signs do.
  double run = std::min(sum.count, freedom.coreTerms);
  double ofOneSign = sum.total / sum.squares * sum.total * run / sum.count;
  return value + freedom.coreUnit *
                     (run < freedom.coreTerms ? withStart : size) *
                     (error->shared * (run / kCoreDepth + ofOneSign) +
                      kSpread * error->own * std::sqrt(run));
}

double Noise::shakeAtomic(uint64_t site, Element type, double old,
                          double term) {
  std::optional<Draw> error = draw(site, old + term);
  if (!error || old == 0 || term == 0)
    return old + term;
  return old + term +
         kSpread * error->own * getRoundingUnit(type) *
             (std::fabs(old) + std::fabs(term));
}

} // namespace tile::reference
