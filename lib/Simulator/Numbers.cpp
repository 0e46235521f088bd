//===- Numbers.cpp - PTX types and their encodings ------------------------===//

#include "Numbers.h"

#include <algorithm>
#include <cmath>
#include <vector>

using namespace tile::sim;

std::optional<Type> Type::parse(std::string_view name) {
  static constexpr std::pair<std::string_view, Type> types[] = {
      {"b32", {Bits, 32}},        {"b64", {Bits, 64}},
      {"b16", {Bits, 16}},        {"b8", {Bits, 8}},
      {"s32", {Signed, 32}},      {"s64", {Signed, 64}},
      {"s16", {Signed, 16}},      {"s8", {Signed, 8}},
      {"u32", {Unsigned, 32}},    {"u64", {Unsigned, 64}},
      {"u16", {Unsigned, 16}},    {"u8", {Unsigned, 8}},
      {"f32", {F32, 32}},         {"f64", {F64, 64}},
      {"f16", {F16, 16}},         {"f16x2", {F16, 16, 2}},
      {"bf16", {BF16, 16}},       {"bf16x2", {BF16, 16, 2}},
      {"e4m3", {E4M3, 8}},        {"e4m3x2", {E4M3, 8, 2}},
      {"e5m2", {E5M2, 8}},        {"e5m2x2", {E5M2, 8, 2}},
      {"s16x2", {Signed, 16, 2}}, {"u16x2", {Unsigned, 16, 2}},
      {"tf32", {TF32, 32}},       {"pred", {Predicate, 1}},
      {"f32x2", {F32, 32, 2}},    {"b128", {Bits, 128}},
  };
  for (const auto &[spelling, type] : types)
    if (name == spelling)
      return type;
  return std::nullopt;
}

namespace {
struct Format {
  int exponentBits;
  int fractionBits;
  /// e4m3 spends its top exponent on numbers, and has one NaN and no infinity.
  bool hasInfinity = true;
  /// The unused bits below the fraction.
  int padding = 0;

  int getBias() const { return (1 << (exponentBits - 1)) - 1; }
  uint64_t getSign() const {
    return uint64_t(1) << (exponentBits + fractionBits);
  }
  uint64_t getNaN() const { return getSign() - 1; }
  /// Infinity, or else NaN: what follows the largest finite value.
  uint64_t getOverflow() const {
    return hasInfinity ? getNaN() >> fractionBits << fractionBits : getNaN();
  }
};
} // namespace

static Format getFormat(Type::Kind kind) {
  switch (kind) {
  case Type::E4M3:
    return {4, 3, false};
  case Type::E5M2:
    return {5, 2};
  case Type::F16:
    return {5, 10};
  case Type::BF16:
    return {8, 7};
  case Type::TF32:
    return {8, 10, true, kTf32Padding};
  case Type::F32:
    return {8, 23};
  default:
    return {11, 52};
  }
}

static std::vector<float> buildValueTable(Format format) {
  uint64_t sign = format.getSign(), one = uint64_t(1) << format.fractionBits;
  std::vector<float> table(sign, NAN);
  table.resize(2 * sign, -NAN);
  double unit = std::ldexp(1.0, 1 - format.getBias() - format.fractionBits);
  double value = 0;
  for (uint64_t bits = 0; bits < format.getOverflow(); ++bits, value += unit) {
    table[bits] = value;
    table[sign | bits] = -value;
    if (bits > one && bits % one == 0)
      unit *= 2;
  }
  if (format.hasInfinity) {
    table[format.getOverflow()] = INFINITY;
    table[sign | format.getOverflow()] = -INFINITY;
  }
  return table;
}

template <Type::Kind kind>
static const float *getTable() {
  static const std::vector<float> table = buildValueTable(getFormat(kind));
  return table.data();
}

const float *tile::sim::getValueTable(Type::Kind kind) {
  switch (kind) {
  case Type::E4M3:
    return getTable<Type::E4M3>();
  case Type::E5M2:
    return getTable<Type::E5M2>();
  case Type::F16:
    return getTable<Type::F16>();
  default:
    return getTable<Type::BF16>();
  }
}

/// The encoding of a finite magnitude, which may lie beyond the format's range.
static uint64_t roundMagnitude(double magnitude, Format format,
                               Rounding rounding, bool negative) {
  const Format source = getFormat(Type::F64);
  uint64_t bits = bitCast<uint64_t>(magnitude);
  uint64_t hidden = uint64_t(1) << source.fractionBits;
  uint64_t significand = bits < hidden ? bits : bits % hidden + hidden;
  int exponent = int(bits / hidden) - source.getBias() + format.getBias();
  int dropped =
      source.fractionBits - format.fractionBits + std::max(1 - exponent, 0);
  dropped = std::min(dropped, 63);

  uint64_t kept = significand >> dropped;
  uint64_t rest = significand - (kept << dropped);
  uint64_t half = uint64_t(1) << (dropped - 1);
  if (rounding == Rounding::NearestEven)
    kept += rest > half || (rest == half && kept % 2);
  else if (rounding == Rounding::NearestAway)
    kept += rest >= half;
  else if (rounding == (negative ? Rounding::Down : Rounding::Up))
    kept += rest != 0;
  // The hidden bit, and any carry out of the fraction, add to the exponent.
  return (uint64_t(std::max(exponent - 1, 0)) << format.fractionBits) + kept;
}

uint64_t tile::sim::encodeFloat(double value, Type type, Rounding rounding,
                                bool saturate) {
  if (type.kind == Type::F64)
    return bitCast<uint64_t>(value);
  Format format = getFormat(type.kind);
  if (std::isnan(value))
    return format.getNaN() << format.padding;

  bool negative = std::signbit(value);
  uint64_t bits = format.getOverflow();
  if (std::isfinite(value)) {
    bits = roundMagnitude(std::fabs(value), format, rounding, negative);
    saturate |= rounding == Rounding::Zero ||
                rounding == (negative ? Rounding::Up : Rounding::Down);
  }
  bits = std::min(bits, format.getOverflow() - saturate);
  return (negative ? bits | format.getSign() : bits) << format.padding;
}

uint64_t tile::sim::flushSubnormal(uint64_t bits, Type type) {
  Format format = getFormat(type.kind);
  bool subnormal = (bits & (format.getSign() - 1)) >> format.fractionBits == 0;
  return subnormal ? bits & format.getSign() : bits;
}

static uint64_t reduceElement(Reduction reduction, Type type, uint64_t old,
                              uint64_t value) {
  if (type.isFloat() && reduction != Reduction::Exchange) {
    double a = decodeFloat(old, type), b = decodeFloat(value, type);
    return encodeFloat(reduction == Reduction::Min   ? std::fmin(a, b)
                       : reduction == Reduction::Max ? std::fmax(a, b)
                                                     : a + b,
                       type);
  }
  uint64_t a = type.extend(old), b = type.extend(value);
  bool less = type.isSigned() ? int64_t(a) < int64_t(b) : a < b;
  switch (reduction) {
  case Reduction::Add:
    return a + b;
  case Reduction::Min:
    return less ? a : b;
  case Reduction::Max:
    return less ? b : a;
  case Reduction::And:
    return a & b;
  case Reduction::Or:
    return a | b;
  case Reduction::Xor:
    return a ^ b;
  case Reduction::Inc:
    return less ? a + 1 : 0;
  case Reduction::Dec:
    return a == 0 || a > b ? b : a - 1;
  case Reduction::Exchange:
    break;
  }
  return b;
}

uint64_t tile::sim::reduce(Reduction reduction, Type type, uint64_t old,
                           uint64_t value) {
  uint64_t result = 0;
  for (unsigned shift = 0; shift < type.bits * type.count; shift += type.bits)
    result |= type.truncate(
                  reduceElement(reduction, type, old >> shift, value >> shift))
              << shift;
  return result;
}
