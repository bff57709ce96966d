#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <array>

namespace stairwell::onnx {

/// Winograd's minimal filtering F(tile, 3) along one axis, at the points 0, 1, -1, infinity and,
/// for tiles of 4, also 2 and -2. Three taps times `tile + 2` inputs give `tile` outputs as
/// output(filter(taps) * input(inputs)), where the product is by elements.
///
/// `T` has + and -, and * with a float on the left.
template <typename T>
struct Winograd {
  using Line = std::array<T, 6>;

  static Line filter(int64_t tile, T a, T b, T c) {
    if (tile == 2)
      return {a, 0.5f * (a + b + c), 0.5f * (a - b + c), c, {}, {}};
    T even = (1.f / 24) * a + (1.f / 6) * c;
    return {0.25f * a,
            (-1.f / 6) * (a + b + c),
            (-1.f / 6) * (a - b + c),
            even + (1.f / 12) * b,
            even - (1.f / 12) * b,
            c};
  }

  static Line input(int64_t tile, const Line &d) {
    if (tile == 2)
      return {d[0] - d[2], d[1] + d[2], d[2] - d[1], d[1] - d[3], {}, {}};
    T nearEven = d[4] - 4.f * d[2];
    T nearOdd = d[3] - 4.f * d[1];
    T farEven = d[4] - d[2];
    T farOdd = d[3] - d[1];
    return {farEven + 4.f * (d[0] - d[2]), nearEven + nearOdd,     nearEven - nearOdd,
            farEven + 2.f * farOdd,        farEven - 2.f * farOdd, d[5] - d[3] - 4.f * farOdd};
  }

  static Line output(int64_t tile, const Line &m) {
    T nearSum = m[1] + m[2];
    T nearDifference = m[1] - m[2];
    if (tile == 2)
      return {m[0] + nearSum, nearDifference - m[3], {}, {}, {}, {}};
    T farSum = m[3] + m[4];
    T farDifference = m[3] - m[4];
    return {m[0] + nearSum + farSum,
            nearDifference + 2.f * farDifference,
            nearSum + 4.f * farSum,
            nearDifference + m[5] + 8.f * farDifference,
            {},
            {}};
  }
};

} // namespace stairwell::onnx
