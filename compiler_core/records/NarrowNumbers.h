#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

// Element types that C++ lacks, as they lie in a tensor.

namespace stairwell {

/// The upper half of an f32.
struct BFloat16 {
  BFloat16() = default;
  explicit BFloat16(double value) {
    auto wide = std::bit_cast<uint32_t>(static_cast<float>(value));
    uint32_t toNearestEven = 0x7FFF + (wide >> 16 & 1);
    bits = std::isnan(value) ? 0x7FC0 : (wide + toNearestEven) >> 16;
  }
  explicit operator double() const { return std::bit_cast<float>(uint32_t{bits} << 16); }

  uint16_t bits;
};

/// `largest` is the code of the largest finite value. The code after it stands for whatever is
/// larger: as infinity if there are codes to spare, otherwise as NaN. Where that is the code of -0,
/// there is no -0.
template <int fractionBits, int bias, int largest>
struct Float8 {
  static constexpr int sign = 0x80;
  static constexpr bool hasInfinity = largest + 2 < sign, hasNegativeZero = largest + 1 < sign;

  Float8() = default;
  explicit Float8(double value) : bits(hasNegativeZero ? sign - 1 : sign) {
    if (std::isnan(value))
      return;
    double size = std::fmin(std::abs(value), std::numeric_limits<float>::max());
    int exponent = std::ilogb(std::fmax(size, std::ldexp(1, 1 - bias)));
    int code = ((exponent + bias - 1) << fractionBits) +
               int(std::nearbyint(std::ldexp(size, fractionBits - exponent)));
    bits = code > largest ? largest + 1 : code;
    if (std::signbit(value) && (bits != 0 || hasNegativeZero))
      bits |= sign;
  }
  explicit operator double() const {
    int code = bits & ~sign, exponent = code >> fractionBits, one = 1 << fractionBits;
    if (hasNegativeZero ? code > largest + hasInfinity : bits == sign)
      return NAN;
    double size = code > largest ? INFINITY
                  : exponent     ? std::ldexp(one + code % one, exponent - bias - fractionBits)
                                 : std::ldexp(code, 1 - bias - fractionBits);
    return bits & sign ? -size : size;
  }

  uint8_t bits;
};

/// An integer in the low half of a byte.
template <bool isSigned>
struct Nibble {
  static constexpr int lowest = isSigned ? -8 : 0, highest = lowest + 15;

  Nibble() = default;
  explicit Nibble(double value) : bits(int(value) & 0xF) {}
  explicit operator double() const { return ((bits & 0xF) ^ -lowest) + lowest; }

  uint8_t bits;
};

} // namespace stairwell
