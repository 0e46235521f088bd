//===- Float.cpp - Floating-point arithmetic ------------------------------===//
//
// An approximate instruction gives the CPU's result, which is within its bound.
//
//===----------------------------------------------------------------------===//

#include "HostRounding.h"
#include "Statement.h"

#include <cmath>

using namespace tile::sim;

constexpr uint32_t kCanonicalNaN = 0x7fffffff;

namespace {
/// The modifiers that act on operands and on the result.
struct Treatment {
  explicit Treatment(Statement &s)
      : flushes(s.take("ftz")), saturates(s.take("sat")), relu(s.take("relu")),
        type(s.takeType()) {}

  bool isPlain() const { return !flushes && !saturates && !relu; }

  double read(Word bits) const {
    return decodeFloat(flushes ? flushSubnormal(bits, type) : bits, type);
  }

  Word write(double value) const {
    if (saturates)
      value = value > 0 ? std::fmin(value, 1) : 0;
    if (relu && value < 0)
      value = 0;
    Word bits = type.kind == Type::F32 && !std::isnan(value)
                    ? bitCast<uint32_t>(float(value))
                    : encodeFloat(value, type);
    return flushes ? flushSubnormal(bits, type) : bits;
  }

  bool flushes, saturates, relu;
  Type type;
};
} // namespace

/// `function` takes three floats or three doubles, and uses the first `arity`.
/// The 16-bit types compute in double, and round from there.
template <typename Function>
static void decodeArithmetic(Statement &s, unsigned arity, Function function) {
  s.ignore({"approx", "full"});
  Rounding rounding = s.takeRounding().value_or(Rounding::NearestEven);
  Treatment how(s);
  Type type = how.type;
  // In a mixed instruction, all operands but the last have 16 bits.
  bool isMixed = type.kind == Type::F32 && type.count == 1 && arity > 1 &&
                 (s.has("f16") || s.has("bf16"));
  Type narrow = isMixed ? s.takeType() : type;
  Reg d = s.def(), a = s.use(narrow);
  Reg b = arity > 1 ? s.use(arity > 2 ? narrow : type) : a;
  Reg c = arity > 2 ? s.use(type) : a;

  if (isMixed) {
    s.map(
        [=](Word a, Word b, Word c) {
          return how.write(
              function(float(decodeFloat(a, narrow)),
                       float(decodeFloat(b, arity > 2 ? narrow : type)),
                       float(how.read(c))));
        },
        d, a, b, c);
  } else if (type.kind == Type::F32 && type.count == 1 && how.isPlain()) {
    s.map(
        [=](uint32_t a, uint32_t b, uint32_t c) {
          float result =
              function(bitCast<float>(a), bitCast<float>(b), bitCast<float>(c));
          return std::isnan(result) ? kCanonicalNaN : bitCast<uint32_t>(result);
        },
        d, a, b, c);
  } else {
    auto compute = [=](Word a, Word b, Word c) {
      double x = how.read(a), y = how.read(b), z = how.read(c);
      return how.write(type.kind == Type::F32
                           ? function(float(x), float(y), float(z))
                           : function(x, y, z));
    };
    std::function<Word(Word, Word, Word)> element = compute;
    s.map(
        [=](Word a, Word b, Word c) {
          Word low = element(a, b, c);
          unsigned bits = type.bits;
          return type.count == 1
                     ? low
                     : element(a >> bits, b >> bits, c >> bits) << bits | low;
        },
        d, a, b, c);
  }
  applyHostRounding(s.instruction, rounding);
}

/// A sum of bf16 may not fit a double. Its last bit then says so, which makes
/// the next rounding the only one.
static double multiplyAddToOdd(double a, double b, double c) {
  double product = a * b, sum = product + c;
  double lost = std::fabs(product) < std::fabs(c) ? product - (sum - c)
                                                  : c - (sum - product);
  if (!std::isfinite(sum) || lost == 0 || bitCast<uint64_t>(sum) % 2)
    return sum;
  return std::nextafter(sum, lost * HUGE_VAL);
}

static void decodeExtremum(Statement &s) {
  bool isMax = s.instruction.name == "max", keepsNaN = s.take("NaN");
  auto pick = [=](auto a, auto b) {
    if (std::isnan(a) || std::isnan(b))
      return std::isnan(a) == keepsNaN ? a : b;
    bool less = a < b || (a == b && std::signbit(a));
    return less == isMax ? b : a;
  };
  bool joinsSigns = s.take("xorsign"), dropsSigns = s.take("abs");
  if (s.countOperands() < 4 && !dropsSigns)
    return decodeArithmetic(s, 2,
                            [=](auto a, auto b, auto) { return pick(a, b); });
  // With two operands, the first stands in for the third.
  decodeArithmetic(
      s, s.countOperands() < 4 ? 2 : 3, [=](auto a, auto b, auto c) {
        if (!dropsSigns)
          return pick(pick(a, b), c);
        auto result = pick(pick(std::fabs(a), std::fabs(b)), std::fabs(c));
        return joinsSigns && std::signbit(a) != std::signbit(b) ? -result
                                                                : result;
      });
}

static void decodeSign(Statement &s) {
  std::string_view name = s.instruction.name;
  Treatment how(s);
  Type type = how.type;
  Word signs = Word(1) << (type.bits - 1);
  if (type.count == 2)
    signs |= signs << type.bits;
  Reg d = s.def(), a = s.use(type);
  if (name == "copysign")
    return s.map([=](Word a, Word b) { return (a & signs) | (b & ~signs); }, d,
                 a, s.use(type));
  bool negates = name == "neg";
  s.map(
      [=](Word a) {
        if (how.flushes && type.count == 2)
          a = flushSubnormal(a >> 16, type) << 16 |
              flushSubnormal(type.truncate(a), type);
        else if (how.flushes)
          a = flushSubnormal(a, type);
        return negates ? a ^ signs : a & ~signs;
      },
      d, a);
}

static void decodeFunction(Statement &s, double (*function)(double)) {
  decodeArithmetic(
      s, 1, [=](auto a, auto, auto) -> decltype(a) { return function(a); });
}

void tile::sim::addFloatDecoders(DecoderTable &table) {
  table["add"] = [](Statement &s) {
    decodeArithmetic(s, 2, [](auto a, auto b, auto) { return a + b; });
  };
  table["sub"] = [](Statement &s) {
    decodeArithmetic(s, 2, [](auto a, auto b, auto) { return a - b; });
  };
  table["mul"] = [](Statement &s) {
    decodeArithmetic(s, 2, [](auto a, auto b, auto) { return a * b; });
  };
  table["div"] = [](Statement &s) {
    decodeArithmetic(s, 2, [](auto a, auto b, auto) { return a / b; });
  };
  table["fma"] = table["mad"] = [](Statement &s) {
    if (s.has("bf16") || s.has("bf16x2"))
      return decodeArithmetic(s, 3, multiplyAddToOdd);
    decodeArithmetic(s, 3,
                     [](auto a, auto b, auto c) { return std::fma(a, b, c); });
  };
  table["min"] = table["max"] = decodeExtremum;
  table["neg"] = table["abs"] = table["copysign"] = decodeSign;
  table["rcp"] = [](Statement &s) {
    decodeFunction(s, [](double a) { return 1 / a; });
  };
  table["rsqrt"] = [](Statement &s) {
    decodeFunction(s, [](double a) { return 1 / std::sqrt(a); });
  };
  table["sqrt"] = [](Statement &s) { decodeFunction(s, std::sqrt); };
  table["ex2"] = [](Statement &s) { decodeFunction(s, std::exp2); };
  table["lg2"] = [](Statement &s) { decodeFunction(s, std::log2); };
  table["sin"] = [](Statement &s) { decodeFunction(s, std::sin); };
  table["cos"] = [](Statement &s) { decodeFunction(s, std::cos); };
  table["tanh"] = [](Statement &s) { decodeFunction(s, std::tanh); };
}
