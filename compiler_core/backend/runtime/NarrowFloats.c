#include "compiler_core/backend/runtime/NarrowFloats.h"

#include <stdint.h>

enum { HalfFractionBits = 10, BfloatFractionBits = 7, DoubleFractionBits = 52, DoubleBias = 1023 };

typedef union {
  uint16_t bits;
  _Float16 half;
  __bf16 bfloat;
} Narrow;

typedef union {
  double value;
  uint64_t bits;
} Wide;

/// Rounds to nearest, ties to even, into 16 bits of which `fractionBits` are the fraction.
static Narrow narrow(double value, int fractionBits) {
  uint64_t bits = (Wide){.value = value}.bits;
  uint64_t sign = bits >> 63 << 15;
  uint64_t infinity = 0x7fff >> fractionBits << fractionBits;
  if (value != value)
    return (Narrow){.bits = sign | infinity | 1 << (fractionBits - 1)};

  int bias = (1 << (14 - fractionBits)) - 1;
  int exponent = (int)(bits >> DoubleFractionBits & 0x7ff) - DoubleBias + bias;
  uint64_t leadingOne = UINT64_C(1) << DoubleFractionBits;
  uint64_t significand = leadingOne | (bits & (leadingOne - 1));
  int dropped = DoubleFractionBits - fractionBits + (exponent < 1 ? 1 - exponent : 0);
  if (dropped > DoubleFractionBits + 1)
    return (Narrow){.bits = sign};
  uint64_t belowHalf = (UINT64_C(1) << (dropped - 1)) - 1;
  uint64_t rounded = (significand + belowHalf + (significand >> dropped & 1)) >> dropped;
  // The leading one, and any carry from rounding, add to the exponent.
  uint64_t magnitude = rounded + ((uint64_t)(exponent < 1 ? 0 : exponent - 1) << fractionBits);
  return (Narrow){.bits = sign | (magnitude < infinity ? magnitude : infinity)};
}

#define SHARED __attribute__((weak))

SHARED float stairwellHalfToFloat(_Float16 value) {
  uint16_t bits = (Narrow){.half = value}.bits;
  int exponent = bits >> HalfFractionBits & 0x1f;
  int fraction = bits & 0x3ff;
  float magnitude = 0;
  if (exponent == 0x1f)
    magnitude = fraction ? __builtin_nanf("") : __builtin_inff();
  else if (exponent == 0)
    magnitude = (float)fraction * 0x1p-24F;
  else
    magnitude = (float)(fraction | 0x400) * 0x1p-25F * (float)(1 << exponent);
  return bits >> 15 ? -magnitude : magnitude;
}

SHARED _Float16 stairwellFloatToHalf(float value) { return narrow(value, HalfFractionBits).half; }
SHARED _Float16 stairwellDoubleToHalf(double value) { return narrow(value, HalfFractionBits).half; }
SHARED __bf16 stairwellFloatToBfloat(float value) {
  return narrow(value, BfloatFractionBits).bfloat;
}
SHARED __bf16 stairwellDoubleToBfloat(double value) {
  return narrow(value, BfloatFractionBits).bfloat;
}
