//===- Conversion.cpp - cvt -----------------------------------------------===//

#include "HostRounding.h"
#include "Statement.h"

#include <algorithm>
#include <cmath>

using namespace tile::sim;

static Word getMax(Type type) {
  return type.truncate(~Word(0)) >> type.isSigned();
}
static int64_t getMin(Type type) { return type.isSigned() ? ~getMax(type) : 0; }

static void decodeIntegerToInteger(Statement &s, Type to, Type from) {
  bool saturates = s.take("sat");
  Reg d = s.def(), a = s.use(from);
  if (!saturates)
    return s.map([=](Word a) { return to.extend(from.extend(a)); }, d, a);
  s.map(
      [=](Word a) -> Word {
        a = from.extend(a);
        if (from.isSigned() && int64_t(a) < 0)
          return std::max(int64_t(a), getMin(to));
        return std::min(a, getMax(to));
      },
      d, a);
}

static void decodeIntegerToFloat(Statement &s, Type to, Type from) {
  Rounding rounding = s.takeRounding().value_or(Rounding::NearestEven);
  s.take("ftz");
  Reg d = s.def(), a = s.use(from);
  s.map(
      [=](Word a) -> Word {
        a = from.extend(a);
        bool negative = from.isSigned() && int64_t(a) < 0;
        if (to.kind == Type::F64)
          return bitCast<Word>(negative ? double(int64_t(a)) : double(a));
        // Fold the bits that a double would round away into one that it keeps.
        Word magnitude = negative ? -a : a;
        constexpr Word kLost = (1 << 11) - 1;
        if (magnitude >> 53 && magnitude & kLost)
          magnitude = (magnitude & ~kLost) | (kLost + 1);
        double value = std::fabs(double(magnitude));
        return encodeFloat(negative ? -value : value, to, rounding);
      },
      d, a);
  if (to.kind == Type::F64)
    applyHostRounding(s.instruction, rounding);
}

using RoundToInteger = double (*)(double);

/// Returns null if the statement asks for none.
static RoundToInteger takeIntegerRounding(Statement &s) {
  static constexpr RoundToInteger functions[] = {std::nearbyint, std::trunc,
                                                 std::floor, std::ceil};
  std::optional<unsigned> choice = s.takeOneOf({"rni", "rzi", "rmi", "rpi"});
  return choice ? functions[*choice] : nullptr;
}

static void decodeFloatToInteger(Statement &s, Type to, Type from) {
  RoundToInteger round = takeIntegerRounding(s);
  if (!round)
    s.failUnknown();
  bool flushes = s.take("ftz");
  s.take("sat");
  Reg d = s.def(), a = s.use(from);
  s.map(
      [=](Word a) -> Word {
        double value =
            round(decodeFloat(flushes ? flushSubnormal(a, from) : a, from));
        if (std::isnan(value))
          return from.bits == 64 || to.bits == 64 ? Word(1) << (to.bits - 1)
                                                  : 0;
        if (value >= double(getMax(to)))
          return getMax(to);
        if (value <= double(getMin(to)))
          return getMin(to);
        return value < 0 ? Word(int64_t(value)) : Word(value);
      },
      d, a);
}

static void decodeFloatToFloat(Statement &s, Type to, Type from) {
  RoundToInteger round = takeIntegerRounding(s);
  Rounding rounding = s.takeRounding().value_or(Rounding::NearestEven);
  bool flushes = s.take("ftz"), toUnitRange = s.take("sat");
  bool relu = s.take("relu"), saturates = s.take("satfinite");
  if (to.bits == 8 && !saturates)
    s.fail("needs '.satfinite'");
  auto convert = [=](Word bits) {
    if (flushes && from.kind == Type::F32)
      bits = flushSubnormal(bits, from);
    double value = decodeFloat(bits, from);
    if (round)
      value = round(value);
    if (toUnitRange)
      value = value > 0 ? std::min(value, 1.0) : 0;
    if (relu && value <= 0)
      value = 0;
    bits = encodeFloat(value, to, rounding, saturates);
    return flushes && to.kind == Type::F32 ? flushSubnormal(bits, to) : bits;
  };

  Reg d = s.def(), a = s.use(from);
  if (to.count == 1)
    return s.map(convert, d, a);
  // Of two scalar operands, the first makes the high half.
  Reg b = from.count == 1 ? s.use(from) : a;
  unsigned shift = from.count == 1 ? 0 : from.bits;
  s.map(
      [=](Word high, Word low) {
        return convert(high >> shift) << to.bits | convert(low);
      },
      d, a, b);
}

static void decodeConvert(Statement &s) {
  Type to = s.takeType(), from = s.takeType();
  if (to.count < from.count ||
      (to.count > 1 && !(to.isFloat() && from.isFloat())))
    s.failUnknown();
  if (from.isFloat())
    (to.isFloat() ? decodeFloatToFloat : decodeFloatToInteger)(s, to, from);
  else
    (to.isFloat() ? decodeIntegerToFloat : decodeIntegerToInteger)(s, to, from);
}

static void decodePack(Statement &s) {
  Type to = s.takeType();
  s.expectOneOf({"s32"});
  s.take("b32");
  if (to.isFloat() || to.bits > 16)
    s.failUnknown();
  Reg d = s.def(), a = s.use(kS32), b = s.use(kS32);
  Reg c = to.bits < 16 ? s.use(kU32) : s.getConstant(0);
  auto narrow = [=](int32_t value) {
    return to.truncate(std::clamp<int64_t>(value, getMin(to), getMax(to)));
  };
  s.map(
      [=](Word a, Word b, Word c) {
        return (c << to.bits | narrow(a)) << to.bits | narrow(b);
      },
      d, a, b, c);
}

void tile::sim::addConversionDecoders(DecoderTable &table) {
  table["cvt.pack.sat"] = decodePack;
  table["cvt"] = decodeConvert;
}
