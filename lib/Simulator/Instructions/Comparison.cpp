//===- Comparison.cpp - Comparison and selection --------------------------===//

#include "Statement.h"

#include <cmath>

using namespace tile::sim;

namespace {
enum Outcome : unsigned { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

/// The part that `set` and `setp` share.
class Comparison {
public:
  /// Takes the modifiers, the last type among them, and the inputs.
  explicit Comparison(Statement &s);

  bool compare(Warp &warp, unsigned lane, unsigned element) const {
    unsigned shift = element * type.bits;
    return accepted & order(warp[a][lane] >> shift, warp[b][lane] >> shift);
  }

  bool combine(Warp &warp, unsigned lane, bool result) const {
    if (!logic)
      return result;
    bool other = condition.get(warp, lane);
    return *logic == 0   ? result && other
           : *logic == 1 ? result || other
                         : result != other;
  }

  Type type;

private:
  Outcome order(Word x, Word y) const;

  unsigned accepted;
  bool flushes;
  std::optional<unsigned> logic;
  Reg a, b;
  Condition condition = {};
};
} // namespace

Comparison::Comparison(Statement &s) {
  static constexpr std::pair<std::string_view, unsigned> tests[] = {
      {"eq", Equal},
      {"ne", Less | Greater},
      {"lt", Less},
      {"le", Less | Equal},
      {"gt", Greater},
      {"ge", Greater | Equal},
      {"lo", Less},
      {"ls", Less | Equal},
      {"hi", Greater},
      {"hs", Greater | Equal},
      {"equ", Unordered | Equal},
      {"neu", Unordered | Less | Greater},
      {"ltu", Unordered | Less},
      {"leu", Unordered | Less | Equal},
      {"gtu", Unordered | Greater},
      {"geu", Unordered | Greater | Equal},
      {"num", Less | Equal | Greater},
      {"nan", Unordered}};
  accepted = 0;
  for (const auto &[name, outcomes] : tests)
    if (!accepted && s.take(name))
      accepted = outcomes;
  if (!accepted)
    s.failUnknown();
  flushes = s.take("ftz");
  logic = s.takeOneOf({"and", "or", "xor"});
  type = s.takeType();
  a = s.use(type);
  b = s.use(type);
  if (logic)
    condition = s.useCondition();
}

template <typename Number>
static Outcome getOutcome(Number x, Number y) {
  return x < y ? Less : x > y ? Greater : x == y ? Equal : Unordered;
}

Outcome Comparison::order(Word x, Word y) const {
  if (type.isSigned())
    return getOutcome<int64_t>(type.extend(x), type.extend(y));
  if (!type.isFloat())
    return getOutcome(type.truncate(x), type.truncate(y));
  if (flushes) {
    x = flushSubnormal(x, type);
    y = flushSubnormal(y, type);
  }
  return getOutcome(decodeFloat(x, type), decodeFloat(y, type));
}

static void decodeSetPredicate(Statement &s) {
  Reg p, q;
  std::tie(p, q) = s.defPair();
  Comparison test(s);
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      bool first = test.compare(warp, lane, 0);
      if (q != kNoReg) {
        bool second =
            test.type.count == 2 ? test.compare(warp, lane, 1) : !first;
        warp[q][lane] = test.combine(warp, lane, second);
      }
      warp[p][lane] = test.combine(warp, lane, first);
    });
  };
}

static void decodeSet(Statement &s) {
  Type result = s.takeType();
  Reg d = s.def();
  Comparison test(s);
  Word truth = result.isFloat()       ? encodeFloat(1, result)
               : test.type.count == 2 ? UINT16_MAX
                                      : UINT32_MAX;
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      Word value = 0;
      for (unsigned element = 0; element < test.type.count; ++element)
        if (test.combine(warp, lane, test.compare(warp, lane, element)))
          value |= truth << 16 * element;
      warp[d][lane] = value;
    });
  };
}

static void decodeSelect(Statement &s) {
  Type type = s.takeType();
  Reg d = s.def(), a = s.use(type), b = s.use(type);
  Condition condition = s.useCondition();
  if (condition.isNegated)
    std::swap(a, b);
  s.map([](Word a, Word b, Word c) { return c & 1 ? a : b; }, d, a, b,
        condition.reg);
}

static void decodeSelectBySign(Statement &s) {
  bool flushes = s.take("ftz");
  Type type = s.takeType(), sign = s.takeType();
  Reg d = s.def(), a = s.use(type), b = s.use(type), c = s.use(sign);
  s.map(
      [=](Word a, Word b, Word c) {
        if (!sign.isFloat())
          return int32_t(c) >= 0 ? a : b;
        return decodeFloat(flushes ? flushSubnormal(c, sign) : c, sign) >= 0
                   ? a
                   : b;
      },
      d, a, b, c);
}

static void decodeTestClass(Statement &s) {
  enum { Finite, Infinite, Number, NotANumber, Normal, Subnormal };
  unsigned wanted = s.expectOneOf(
      {"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  if (!s.isFloat())
    s.failUnknown();
  Type type = s.takeType();
  Reg d = s.def(), a = s.use(type);
  s.map(
      [=](Word a) {
        double value = decodeFloat(a, type);
        bool isSubnormal = type.truncate(flushSubnormal(a, type) ^ a);
        if (wanted >= Normal)
          return std::isfinite(value) && isSubnormal == (wanted == Subnormal);
        return wanted == Finite ? std::isfinite(value)
               : wanted == Infinite
                   ? std::isinf(value)
                   : std::isnan(value) == (wanted == NotANumber);
      },
      d, a);
}

void tile::sim::addComparisonDecoders(DecoderTable &table) {
  table["setp"] = decodeSetPredicate;
  table["set"] = decodeSet;
  table["selp"] = decodeSelect;
  table["slct"] = decodeSelectBySign;
  table["testp"] = decodeTestClass;
}
