//===- Element.cpp - Element types on the host ----------------------------===//

#include "TileDialect/Harness/Element.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

namespace tile::harness {
namespace {

struct Description {
  const char *name;
  int64_t bytes;
};
constexpr std::array<Description, 12> kDescriptions = {{{"i1", 1},
                                                        {"i8", 1},
                                                        {"i16", 2},
                                                        {"i32", 4},
                                                        {"i64", 8},
                                                        {"index", 8},
                                                        {"f8E4M3FN", 1},
                                                        {"f8E5M2", 1},
                                                        {"f16", 2},
                                                        {"bf16", 2},
                                                        {"f32", 4},
                                                        {"f64", 8}}};

struct Format {
  int mantissaBits;
  int bias;
  uint16_t sign;
  uint16_t largestFinite;
  /// What a value past `largestFinite` becomes.
  uint16_t overflow;
};

Format getFormat(Element type) {
  switch (type) {
  case Element::F8E4M3FN:
    return {3, 7, 0x80, 0x7E, 0x7E};
  case Element::F8E5M2:
    return {2, 15, 0x80, 0x7B, 0x7B};
  case Element::F16:
    return {10, 15, 0x8000, 0x7BFF, 0x7C00};
  default:
    return {7, 127, 0x8000, 0x7F7F, 0x7F80};
  }
}

std::vector<float> tabulate(Element type) {
  Format format = getFormat(type);
  std::vector<float> values(size_t{2} * format.sign);
  int unit = 1 << format.mantissaBits;
  for (int bits = 0; bits < format.sign; ++bits) {
    int exponent = bits / unit;
    float value =
        std::ldexp(static_cast<float>(bits % unit + (exponent ? unit : 0)),
                   std::max(exponent, 1) - format.bias - format.mantissaBits);
    if (bits > format.largestFinite)
      value = bits % unit ? std::numeric_limits<float>::quiet_NaN()
                          : std::numeric_limits<float>::infinity();
    values[bits] = value;
    values[bits + format.sign] = -value;
  }
  return values;
}

template <Element Type>
const float *getTable() {
  static const std::vector<float> values = tabulate(Type);
  return values.data();
}

template <typename T>
T read(const void *address) {
  T value;
  std::memcpy(&value, address, sizeof(T));
  return value;
}

template <typename T>
void write(void *address, T value) {
  std::memcpy(address, &value, sizeof(T));
}

} // namespace

const char *getName(Element type) {
  return kDescriptions[static_cast<size_t>(type)].name;
}

std::optional<Element> parseElement(std::string_view name) {
  for (size_t i = 0; i < kDescriptions.size(); ++i)
    if (name == kDescriptions[i].name)
      return static_cast<Element>(i);
  return std::nullopt;
}

int64_t getBytes(Element type) {
  return kDescriptions[static_cast<size_t>(type)].bytes;
}

uint16_t encodeNarrowFloat(Element type, double value) {
  constexpr int kDoubleMantissaBits = 52;
  constexpr int kDoubleBias = 1023;
  constexpr uint64_t kHiddenBit = uint64_t{1} << kDoubleMantissaBits;
  Format format = getFormat(type);
  if (std::isnan(value))
    return format.sign - 1;
  uint16_t sign = std::signbit(value) ? format.sign : 0;
  double magnitude = std::fabs(value);
  auto bits = read<uint64_t>(&magnitude);
  int exponent =
      static_cast<int>(bits >> kDoubleMantissaBits) - kDoubleBias + format.bias;
  // A subnormal result loses one more bit for each step below the least
  // exponent.
  int dropped =
      kDoubleMantissaBits - format.mantissaBits + std::max(1 - exponent, 0);
  if (dropped > kDoubleMantissaBits + 1)
    return sign;
  uint64_t mantissa = (bits % kHiddenBit) | kHiddenBit;
  uint64_t half = uint64_t{1} << (dropped - 1);
  uint64_t rounded =
      (mantissa + half - 1 + ((mantissa >> dropped) & 1)) >> dropped;
  // The hidden bit, and a carry out of the mantissa, add to the exponent.
  rounded += static_cast<uint64_t>(std::max(exponent - 1, 0))
             << format.mantissaBits;
  return sign | (rounded > format.largestFinite ? format.overflow : rounded);
}

const float *getNarrowFloatValues(Element type) {
  switch (type) {
  case Element::F8E4M3FN:
    return getTable<Element::F8E4M3FN>();
  case Element::F8E5M2:
    return getTable<Element::F8E5M2>();
  case Element::F16:
    return getTable<Element::F16>();
  default:
    return getTable<Element::BF16>();
  }
}

int64_t readInteger(Element type, const void *address) {
  if (type == Element::I1)
    return read<uint8_t>(address) & 1;
  switch (getBytes(type)) {
  case 1:
    return read<int8_t>(address);
  case 2:
    return read<int16_t>(address);
  case 4:
    return read<int32_t>(address);
  default:
    return read<int64_t>(address);
  }
}

void writeInteger(Element type, void *address, int64_t value) {
  switch (getBytes(type)) {
  case 1:
    return write<uint8_t>(address, type == Element::I1 ? value & 1 : value);
  case 2:
    return write<uint16_t>(address, value);
  case 4:
    return write<uint32_t>(address, value);
  default:
    return write<int64_t>(address, value);
  }
}

bool holdsInteger(Element type, bool isUnsigned, WholeNumber value) {
  if (type == Element::I1)
    return value.bits == 0 || value.bits == 1;
  uint64_t most = UINT64_MAX >> (64 - 8 * getBytes(type) + !isUnsigned);
  auto bits = static_cast<uint64_t>(value.bits);
  return value.isNegative ? !isUnsigned && ~bits <= most : bits <= most;
}

std::string getName(Element type, bool isUnsigned) {
  return std::string(isUnsigned ? "u" : "") + getName(type);
}

double readNumber(Element type, const void *address) {
  if (!isFloat(type))
    return static_cast<double>(readInteger(type, address));
  if (type == Element::F32)
    return read<float>(address);
  if (type == Element::F64)
    return read<double>(address);
  return getNarrowFloatValues(
      type)[getBytes(type) == 1 ? read<uint8_t>(address)
                                : read<uint16_t>(address)];
}

void writeFloat(Element type, void *address, double value) {
  constexpr uint8_t kE5M2Infinity = 0x7C;
  if (type == Element::F32)
    write(address, static_cast<float>(value));
  else if (type == Element::F64)
    write(address, value);
  else if (type == Element::F8E5M2 && std::isinf(value))
    write<uint8_t>(address,
                   kE5M2Infinity | (value < 0 ? getFormat(type).sign : 0));
  else
    writeInteger(type, address, encodeNarrowFloat(type, value));
}

} // namespace tile::harness
