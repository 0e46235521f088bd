//===- NarrowFloat.c - f16, bf16 and fp8 on the host ----------------------===//

#include "TileDialect/Runtime/HostCalls.h"

#include <stdbool.h>
#include <string.h>

enum { kDoubleFractionBits = 52, kDoubleBias = 1023, kDoubleSignBit = 63 };
static const uint64_t kDoubleInfinity = UINT64_C(0x7FF) << kDoubleFractionBits;

typedef struct Format {
  int fractionBits;
  int bias;
  uint64_t sign;
  /// The magnitude of the largest finite value. Above it are infinity, if there
  /// is one, and then the NaNs.
  uint64_t largest;
  bool hasInfinity;
  bool saturates;
} Format;

static Format getFormat(int64_t element) {
  switch (element) {
  case TILE_F8E4M3FN:
    return (Format){3, 7, 0x80, 0x7E, false, true};
  case TILE_F8E5M2:
    return (Format){2, 15, 0x80, 0x7B, true, true};
  case TILE_F16:
    return (Format){10, 15, 0x8000, 0x7BFF, true, false};
  default:
    return (Format){7, 127, 0x8000, 0x7F7F, true, false};
  }
}

static double fromBits(uint64_t bits) {
  double value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

double tileWidenFloat(int64_t element, uint64_t bits) {
  Format format = getFormat(element);
  uint64_t magnitude = bits & (format.sign - 1);
  double value = __builtin_nan("");
  if (magnitude <= format.largest) {
    // Subnormal numbers share the smallest exponent, and have no leading one.
    uint64_t exponent = magnitude >> format.fractionBits;
    exponent += exponent == 0;
    uint64_t units = magnitude - ((exponent - 1) << format.fractionBits);
    value =
        (double)units *
        fromBits((exponent + kDoubleBias - format.bias - format.fractionBits)
                 << kDoubleFractionBits);
  } else if (format.hasInfinity && magnitude == format.largest + 1) {
    value = __builtin_inf();
  }
  return bits & format.sign ? -value : value;
}

uint64_t tileNarrowFloat(int64_t element, double value) {
  Format format = getFormat(element);
  uint64_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  uint64_t sign = bits >> kDoubleSignBit ? format.sign : 0;
  bits &= INT64_MAX;
  if (bits > kDoubleInfinity)
    return format.sign - 1;

  int exponent = (int)(bits >> kDoubleFractionBits) - kDoubleBias + format.bias;
  int dropped = kDoubleFractionBits - format.fractionBits;
  if (exponent < 1) {
    dropped += 1 - exponent;
    exponent = 1;
  }
  if (dropped > kDoubleFractionBits + 1)
    return sign;
  uint64_t leadingOne = UINT64_C(1) << kDoubleFractionBits;
  uint64_t significand = (bits & (leadingOne - 1)) | leadingOne;
  uint64_t isOdd = (significand >> dropped) & 1;
  uint64_t units =
      (significand + (UINT64_C(1) << (dropped - 1)) - 1 + isOdd) >> dropped;
  // The leading one, and a carry from rounding, add to the exponent.
  uint64_t magnitude =
      ((uint64_t)(exponent - 1) << format.fractionBits) + units;
  if (magnitude > format.largest)
    magnitude = format.largest + !format.saturates;
  return sign | magnitude;
}
