//===- Element.h - Element types on the host ------------------------------===//

#ifndef TILEDIALECT_HARNESS_ELEMENT_H
#define TILEDIALECT_HARNESS_ELEMENT_H

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tile::harness {

enum class Element : uint8_t {
  I1,
  I8,
  I16,
  I32,
  I64,
  Index,
  F8E4M3FN,
  F8E5M2,
  F16,
  BF16,
  F32,
  F64
};

/// The name that MLIR prints, and the type that has such a name.
const char *getName(Element type);
std::optional<Element> parseElement(std::string_view name);

int64_t getBytes(Element type);
inline bool isFloat(Element type) { return type >= Element::F8E4M3FN; }
/// Whether it is a floating-point type that C++ lacks.
inline bool isNarrowFloat(Element type) {
  return isFloat(type) && type < Element::F32;
}

/// Rounds to the nearest narrow float, with ties to even. The fp8 types
/// saturate at their largest finite value, from infinity too; NaN stays NaN.
uint16_t encodeNarrowFloat(Element type, double value);
/// The value of each bit pattern of a narrow float.
const float *getNarrowFloatValues(Element type);

/// Integers are signed, except that `i1` is 0 or 1. Writing one wraps.
int64_t readInteger(Element type, const void *address);
void writeInteger(Element type, void *address, int64_t value);

/// A whole number from -2^63 up to 2^64.
struct WholeNumber {
  int64_t bits;
  bool isNegative;
};
bool holdsInteger(Element type, bool isUnsigned, WholeNumber value);
/// "i8", or "ui8".
std::string getName(Element type, bool isUnsigned);

/// Reads an element of any type.
double readNumber(Element type, const void *address);
/// Rounds as `encodeNarrowFloat` does, but keeps an infinity if the type has
/// one.
void writeFloat(Element type, void *address, double value);

} // namespace tile::harness

#endif // TILEDIALECT_HARNESS_ELEMENT_H
