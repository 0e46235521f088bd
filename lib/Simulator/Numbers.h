//===- Numbers.h - PTX types and their encodings ----------------*- C++ -*-===//

#ifndef TILE_SIMULATOR_NUMBERS_H
#define TILE_SIMULATOR_NUMBERS_H

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace tile::sim {

struct Type {
  enum Kind : uint8_t {
    Predicate,
    Bits,
    Unsigned,
    Signed,
    E4M3,
    E5M2,
    F16,
    BF16,
    TF32,
    F32,
    F64
  };

  Kind kind = Bits;
  /// Of one element.
  uint8_t bits = 0;
  /// 2 for the packed types, such as f16x2.
  uint8_t count = 1;

  static std::optional<Type> parse(std::string_view name);

  bool isFloat() const { return kind >= E4M3; }
  bool isSigned() const { return kind == Signed; }
  unsigned getBytes() const { return bits * count / 8; }

  uint64_t truncate(uint64_t value) const {
    return value << (64 - bits) >> (64 - bits);
  }
  /// Widens one element to 64 bits, with its sign if the type has one.
  uint64_t extend(uint64_t value) const {
    return isSigned() ? int64_t(value << (64 - bits)) >> (64 - bits)
                      : truncate(value);
  }
};

constexpr Type kPredicate{Type::Predicate, 1};
constexpr Type kU32{Type::Unsigned, 32};
constexpr Type kS32{Type::Signed, 32};
constexpr Type kU64{Type::Unsigned, 64};
constexpr Type kF32{Type::F32, 32};

/// The low bits of an f32 that a tf32 lacks.
constexpr int kTf32Padding = 13;

enum class Rounding { NearestEven, NearestAway, Zero, Down, Up };

template <typename To, typename From>
To bitCast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof(to));
  return to;
}

inline uint64_t alignUp(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

/// One step of a hash.
inline uint64_t mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

/// These move 1, 2, 4 or 8 bytes. Like the GPU, the host is little-endian.
inline uint64_t readElement(const uint8_t *from, unsigned bytes) {
  auto read = [&](auto value) -> uint64_t {
    std::memcpy(&value, from, sizeof(value));
    return value;
  };
  return bytes == 4   ? read(uint32_t())
         : bytes == 2 ? read(uint16_t())
         : bytes == 8 ? read(uint64_t())
                      : *from;
}

inline void writeElement(uint8_t *to, unsigned bytes, uint64_t value) {
  auto write = [&](auto part) { std::memcpy(to, &part, sizeof(part)); };
  bytes == 4   ? write(uint32_t(value))
  : bytes == 2 ? write(uint16_t(value))
  : bytes == 8 ? write(value)
               : write(uint8_t(value));
}

/// The value of every bit pattern of a type of 8 or 16 bits.
const float *getValueTable(Type::Kind kind);

/// Reads the low bits as one element. A tf32 loses its padding.
inline double decodeFloat(uint64_t bits, Type type) {
  switch (type.kind) {
  case Type::F64:
    return bitCast<double>(bits);
  case Type::F32:
    return bitCast<float>(uint32_t(bits));
  case Type::TF32:
    return bitCast<float>(uint32_t(bits) >> kTf32Padding << kTf32Padding);
  default:
    return getValueTable(type.kind)[type.truncate(bits)];
  }
}

/// Rounds once. With `saturate`, what would be infinite becomes the largest
/// finite value. Every NaN becomes the type's canonical one.
uint64_t encodeFloat(double value, Type type,
                     Rounding rounding = Rounding::NearestEven,
                     bool saturate = false);

/// Turns a subnormal element into a zero of the same sign.
uint64_t flushSubnormal(uint64_t bits, Type type);

enum class Reduction { Add, Min, Max, And, Or, Xor, Inc, Dec, Exchange };

/// The new contents of a location that holds `old`.
uint64_t reduce(Reduction reduction, Type type, uint64_t old, uint64_t value);

} // namespace tile::sim

#endif // TILE_SIMULATOR_NUMBERS_H
