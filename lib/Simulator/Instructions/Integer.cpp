//===- Integer.cpp - Integer arithmetic and logic -------------------------===//

#include "Statement.h"

#include <algorithm>

using namespace tile::sim;

using Wide = unsigned __int128;

static Type takeScalarType(Statement &s) {
  Type type = s.takeType();
  if (type.isFloat() || type.count != 1)
    s.failUnknown();
  return type;
}

/// Each of these gives `function` its operands extended to 64 bits.
template <typename Function>
static void mapUnary(Statement &s, Type type, Function function) {
  Reg d = s.def(), a = s.use(type);
  s.map([=](Word a) -> Word { return function(type.extend(a)); }, d, a);
}

template <typename Function>
static void mapBinary(Statement &s, Type type, Function function) {
  Reg d = s.def(), a = s.use(type), b = s.use(type);
  s.map(
      [=](Word a, Word b) -> Word {
        return function(type.extend(a), type.extend(b));
      },
      d, a, b);
}

/// For operations whose low bits ignore the high bits of their operands.
template <typename Function>
static void decodeModular(Statement &s) {
  Type type = takeScalarType(s);
  Reg d = s.def(), a = s.use(type), b = s.use(type);
  s.map(Function(), d, a, b);
}

static Word multiplyHigh(Type type, Word a, Word b) {
  auto widen = [&](Word x) {
    return type.isSigned() ? Wide(__int128(int64_t(x))) : Wide(x);
  };
  return widen(type.extend(a)) * widen(type.extend(b)) >> type.bits;
}

/// `add`, `sub` and `mad` in their forms that take or give a carry.
static void decodeWithCarry(Statement &s) {
  std::string_view name = s.instruction.name;
  bool subtracts = name[0] == 's', multiplies = name[0] == 'm';
  bool high = multiplies && s.expectOneOf({"lo", "hi"});
  bool takesCarry = name.back() == 'c', givesCarry = s.take("cc");
  Type type = takeScalarType(s);
  Reg d = s.def(), a = s.use(type), b = s.use(type);
  Reg c = multiplies ? s.use(type) : b, carry = s.getCarry();
  s.instruction.run = [=](Warp &warp, LaneMask lanes) {
    forEachLane(lanes, [&](unsigned lane) {
      Word x = warp[a][lane], y = warp[b][lane];
      if (multiplies)
        x = high ? multiplyHigh(type, x, y) : x * y;
      Wide left = type.truncate(x), right = type.truncate(warp[c][lane]);
      right += takesCarry ? warp[carry][lane] & 1 : 0;
      Wide result = subtracts ? left - right : left + right;
      warp[d][lane] = result;
      if (givesCarry)
        warp[carry][lane] = result >> type.bits;
    });
  };
}

/// Serves the packed types too.
static void decodeElementwise(Statement &s, Reduction reduction) {
  bool relu = reduction != Reduction::Add && s.take("relu");
  Type type = s.takeType();
  Reg d = s.def(), a = s.use(type), b = s.use(type);
  if (reduction == Reduction::Add && type.count == 1)
    return s.map(std::plus<Word>(), d, a, b);
  s.map(
      [=](Word a, Word b) {
        Word result = reduce(reduction, type, a, b);
        return relu ? reduce(Reduction::Max, type, result, 0) : result;
      },
      d, a, b);
}

/// `add.sat` and `sub.sat`.
static void decodeSaturating(Statement &s) {
  int64_t sign = s.instruction.name == "add.sat" ? 1 : -1;
  s.expectOneOf({"s32"});
  mapBinary(s, kS32, [=](int64_t a, int64_t b) {
    return std::clamp<int64_t>(a + sign * b, INT32_MIN, INT32_MAX);
  });
}

/// `mul24` and `mad24`.
static void decodeNarrowMultiply(Statement &s) {
  unsigned shift = s.expectOneOf({"lo", "hi"}) ? 16 : 0;
  Type type = takeScalarType(s), narrow{type.kind, 24};
  Reg d = s.def(), a = s.use(type), b = s.use(type);
  Reg c = s.instruction.name == "mad24" ? s.use(type) : s.getConstant(0);
  s.map(
      [=](Word a, Word b, Word c) {
        return (narrow.extend(a) * narrow.extend(b) >> shift) + c;
      },
      d, a, b, c);
}

/// `dp4a` and `dp2a`.
static void decodeDot(Statement &s) {
  unsigned terms = s.instruction.name == "dp4a" ? 4 : 2;
  unsigned skipped = terms == 2 && s.expectOneOf({"lo", "hi"}) ? 16 : 0;
  Type left{takeScalarType(s).kind, uint8_t(32 / terms)};
  Type right{takeScalarType(s).kind, 8};
  Reg d = s.def(), a = s.use(kU32), b = s.use(kU32), c = s.use(kU32);
  s.map(
      [=](Word a, Word b, Word sum) {
        for (unsigned i = 0; i < terms; ++i)
          sum += left.extend(a >> i * left.bits) *
                 right.extend(b >> (skipped + i * right.bits));
        return sum;
      },
      d, a, b, c);
}

static void decodeSumOfDifference(Statement &s) {
  Type type = takeScalarType(s);
  Reg d = s.def(), a = s.use(type), b = s.use(type), c = s.use(type);
  s.map(
      [=](Word a, Word b, Word c) {
        return reduce(Reduction::Max, type, a, b) -
               reduce(Reduction::Min, type, a, b) + c;
      },
      d, a, b, c);
}

/// `vabsdiff2` and `vabsdiff4`, on whole registers.
static void decodePackedDifference(Statement &s) {
  uint8_t bits = s.instruction.name == "vabsdiff4" ? 8 : 16;
  Type result{takeScalarType(s).kind, bits}, left{takeScalarType(s).kind, bits},
      right{takeScalarType(s).kind, bits};
  bool sums = s.take("add"), saturates = s.take("sat");
  Word largest = result.truncate(~Word(0)) >> result.isSigned();
  Reg d = s.def(), a = s.use(kU32), b = s.use(kU32), c = s.use(kU32);
  s.map(
      [=](Word a, Word b, Word c) {
        Word total = sums ? c : 0;
        for (unsigned shift = 0; shift < 32; shift += bits) {
          Word distance = std::abs(
              int64_t(left.extend(a >> shift) - right.extend(b >> shift)));
          if (saturates)
            distance = std::min(distance, largest);
          total += sums ? distance : result.truncate(distance) << shift;
        }
        return total;
      },
      d, a, b, c);
}

static void decodeMultiply(Statement &s) {
  enum { Low, High, Widening };
  unsigned half = s.expectOneOf({"lo", "hi", "wide"});
  Type type = takeScalarType(s);
  Reg d = s.def(), a = s.use(type), b = s.use(type);
  Reg c = s.instruction.name == "mad" ? s.use(type) : s.getConstant(0);
  if (half == High)
    s.map([=](Word a, Word b, Word c) { return multiplyHigh(type, a, b) + c; },
          d, a, b, c);
  else if (half == Low)
    s.map([](Word a, Word b, Word c) { return a * b + c; }, d, a, b, c);
  else
    s.map([=](Word a, Word b,
              Word c) { return type.extend(a) * type.extend(b) + c; },
          d, a, b, c);
}

static void decodeDivide(Statement &s) {
  bool remainder = s.instruction.name == "rem";
  Type type = takeScalarType(s);
  mapBinary(s, type, [=](Word a, Word b) -> Word {
    // The GPU does not trap, and the ISA leaves the result open.
    if (b == 0)
      return ~Word(0);
    if (!type.isSigned())
      return remainder ? a % b : a / b;
    if (int64_t(b) == -1)
      return remainder ? 0 : -a;
    return remainder ? int64_t(a) % int64_t(b) : int64_t(a) / int64_t(b);
  });
}

static void decodeShift(Statement &s) {
  Type type = takeScalarType(s);
  Reg d = s.def(), a = s.use(type), b = s.use(kU32);
  if (s.instruction.name == "shl")
    s.map([](Word a, uint32_t b) { return b < 64 ? a << b : 0; }, d, a, b);
  else if (type.isSigned())
    s.map(
        [=](Word a, uint32_t b) -> Word {
          return int64_t(type.extend(a)) >> std::min(b, 63u);
        },
        d, a, b);
  else
    s.map(
        [=](Word a, uint32_t b) { return b < 64 ? type.truncate(a) >> b : 0; },
        d, a, b);
}

static uint32_t limitShift(uint32_t amount, bool clamps) {
  return clamps ? std::min(amount, 32u) : amount % 32;
}

static void decodeFunnelShift(Statement &s) {
  bool right = s.expectOneOf({"l", "r"});
  bool clamps = s.expectOneOf({"wrap", "clamp"});
  s.expectOneOf({"b32"});
  Reg d = s.def(), a = s.use(kU32), b = s.use(kU32), c = s.use(kU32);
  s.map(
      [=](uint32_t low, Word high, uint32_t amount) {
        Word both = high << 32 | low;
        amount = limitShift(amount, clamps);
        return right ? both >> amount : both << amount >> 32;
      },
      d, a, b, c);
}

static Word getLowBits(unsigned count) {
  return count < 64 ? (Word(1) << count) - 1 : ~Word(0);
}

static void decodeExtractField(Statement &s) {
  Type type = takeScalarType(s);
  Reg d = s.def(), a = s.use(type), b = s.use(kU32), c = s.use(kU32);
  s.map(
      [=](Word a, uint8_t start, uint8_t length) -> Word {
        if (!length)
          return 0;
        a = type.extend(a);
        if (type.isSigned())
          a = int64_t(a) >> std::min<int>(start, 63);
        else
          a = start < 64 ? a >> start : 0;
        return Type{type.kind, std::min<uint8_t>(length, 64)}.extend(a);
      },
      d, a, b, c);
}

static void decodeInsertField(Statement &s) {
  Type type = takeScalarType(s);
  Reg f = s.def(), a = s.use(type), b = s.use(type), c = s.use(kU32),
      d = s.use(kU32);
  s.map(
      [](Word field, Word into, uint8_t start, uint8_t length) {
        if (start >= 64)
          return into;
        Word mask = getLowBits(length) << start;
        return (into & ~mask) | (field << start & mask);
      },
      f, a, b, c, d);
}

static void decodeExtend(Statement &s) {
  bool clamps = s.expectOneOf({"wrap", "clamp"});
  Type type = takeScalarType(s);
  mapBinary(s, type, [=](Word a, Word b) {
    uint8_t bits = limitShift(b, clamps);
    return bits ? Type{type.kind, bits}.extend(a) : 0;
  });
}

static void decodeMask(Statement &s) {
  bool clamps = s.expectOneOf({"wrap", "clamp"});
  mapBinary(s, takeScalarType(s), [=](Word start, Word length) {
    return getLowBits(limitShift(length, clamps)) << limitShift(start, clamps);
  });
}

static void decodeLookUpTable(Statement &s) {
  s.expectOneOf({"b32"});
  Reg d = s.def(), a = s.use(kU32), b = s.use(kU32), c = s.use(kU32);
  Word table = s.useImmediate();
  s.map(
      [=](Word a, Word b, Word c) {
        Word result = 0;
        for (unsigned row = 0; row < 8; ++row)
          if (table >> row & 1)
            result |=
                (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
        return result;
      },
      d, a, b, c);
}

static void decodePermute(Statement &s) {
  s.expectOneOf({"b32"});
  Reg d = s.def(), a = s.use(kU32), b = s.use(kU32), c = s.use(kU32);
  s.map(
      [](uint32_t low, Word high, Word selectors) {
        Word bytes = high << 32 | low, result = 0;
        for (unsigned i = 0; i < 4; ++i, selectors >>= 4) {
          uint8_t byte = bytes >> 8 * (selectors & 7);
          // The selector's top bit spreads the byte's sign.
          if (selectors & 8)
            byte = int8_t(byte) >> 7;
          result |= Word(byte) << 8 * i;
        }
        return result;
      },
      d, a, b, c);
}

static unsigned getBitWidth(Word value) {
  return value ? 64 - __builtin_clzll(value) : 0;
}

static void decodeFindBit(Statement &s) {
  bool fromTop = s.take("shiftamt");
  Type type = takeScalarType(s);
  mapUnary(s, type, [=](Word a) {
    unsigned width = getBitWidth(type.isSigned() && int64_t(a) < 0 ? ~a : a);
    return fromTop && width ? type.bits - width : width - 1;
  });
}

static void decodeFindNthBit(Statement &s) {
  s.expectOneOf({"b32"});
  Reg d = s.def(), a = s.use(kU32), b = s.use(kU32), c = s.use(kU32);
  s.map(
      [](uint32_t mask, uint32_t bit, int32_t offset) -> uint32_t {
        int64_t left = std::max<int64_t>(std::abs(int64_t(offset)), 1);
        for (; bit < 32; bit += offset < 0 ? -1 : 1)
          if ((mask >> bit & 1 && !--left) || !offset)
            return left ? UINT32_MAX : bit;
        return UINT32_MAX;
      },
      d, a, b, c);
}

static void decodeReverse(Statement &s) {
  Type type = takeScalarType(s);
  mapUnary(s, type, [=](Word a) {
    Word result = 0;
    for (unsigned i = 0; i < type.bits; ++i)
      result = result << 1 | (a >> i & 1);
    return result;
  });
}

void tile::sim::addIntegerDecoders(DecoderTable &table) {
  table["add.sat"] = table["sub.sat"] = decodeSaturating;
  table["mul24"] = table["mad24"] = decodeNarrowMultiply;
  table["dp4a"] = table["dp2a"] = decodeDot;
  table["sad"] = decodeSumOfDifference;
  table["vabsdiff2"] = table["vabsdiff4"] = decodePackedDifference;
  table["fns"] = decodeFindNthBit;
  table["add"] = [](Statement &s) {
    s.has("cc") ? decodeWithCarry(s) : decodeElementwise(s, Reduction::Add);
  };
  table["sub"] = [](Statement &s) {
    s.has("cc") ? decodeWithCarry(s) : decodeModular<std::minus<Word>>(s);
  };
  table["mad"] = [](Statement &s) {
    s.has("cc") ? decodeWithCarry(s) : decodeMultiply(s);
  };
  table["addc"] = table["subc"] = table["madc"] = decodeWithCarry;
  table["mul"] = decodeMultiply;
  table["div"] = table["rem"] = decodeDivide;
  table["min"] = [](Statement &s) { decodeElementwise(s, Reduction::Min); };
  table["max"] = [](Statement &s) { decodeElementwise(s, Reduction::Max); };
  table["neg"] = [](Statement &s) {
    mapUnary(s, takeScalarType(s), std::negate<Word>());
  };
  table["abs"] = [](Statement &s) {
    mapUnary(s, takeScalarType(s),
             [](Word a) { return int64_t(a) < 0 ? -a : a; });
  };
  table["and"] = decodeModular<std::bit_and<Word>>;
  table["or"] = decodeModular<std::bit_or<Word>>;
  table["xor"] = decodeModular<std::bit_xor<Word>>;
  table["not"] = [](Statement &s) {
    mapUnary(s, takeScalarType(s), std::bit_not<Word>());
  };
  table["cnot"] = [](Statement &s) {
    mapUnary(s, takeScalarType(s), std::logical_not<Word>());
  };
  table["popc"] = [](Statement &s) {
    mapUnary(s, takeScalarType(s),
             [](Word a) { return __builtin_popcountll(a); });
  };
  table["clz"] = [](Statement &s) {
    Type type = takeScalarType(s);
    mapUnary(s, type, [=](Word a) { return type.bits - getBitWidth(a); });
  };
  table["bfind"] = decodeFindBit;
  table["brev"] = decodeReverse;
  table["shl"] = table["shr"] = decodeShift;
  table["shf"] = decodeFunnelShift;
  table["bfe"] = decodeExtractField;
  table["bfi"] = decodeInsertField;
  table["szext"] = decodeExtend;
  table["bmsk"] = decodeMask;
  table["lop3"] = decodeLookUpTable;
  table["prmt"] = decodePermute;
}
