#pragma once

#include <array>
#include <cstdint>

namespace stairwell::kernel {

/// Winograd's minimal filtering F(tile, 3) along one axis. Tiles of 2 use the points 0, 1, -1 and
/// infinity; tiles of 4 use 0, near, -near, far, -far and infinity. Three taps times `tile + 2`
/// inputs give `tile` outputs as output(filter(taps) * input(inputs)), where the product is by
/// elements.
///
/// `T` has + and -, and * with a float on the left.
struct Winograd {
  template <typename T>
  using Line = std::array<T, 6>;

  int64_t tile;
  /// These round a quarter as much as the customary 1 and 2, and their powers are exact in f32.
  float near = 11.f / 16, far = 23.f / 16;

  int64_t side() const { return tile + 2; }

  template <typename T>
  Line<T> filter(T a, T b, T c) const {
    if (tile == 2)
      return {a, 0.5f * (a + b + c), 0.5f * (a - b + c), c, {}, {}};
    float near2 = near * near, far2 = far * far;
    float nearScale = 0.5f / (near2 * (near2 - far2)), farScale = 0.5f / (far2 * (far2 - near2));
    T nearEven = a + near2 * c, farEven = a + far2 * c;
    return {(1 / (near2 * far2)) * a,          nearScale * (nearEven + near * b),
            nearScale * (nearEven - near * b), farScale * (farEven + far * b),
            farScale * (farEven - far * b),    c};
  }

  template <typename T>
  Line<T> input(const Line<T> &d) const {
    if (tile == 2)
      return {d[0] - d[2], d[1] + d[2], d[2] - d[1], d[1] - d[3], {}, {}};
    float near2 = near * near, far2 = far * far;
    T nearEven = d[4] - far2 * d[2], nearOdd = d[3] - far2 * d[1];
    T farEven = d[4] - near2 * d[2], farOdd = d[3] - near2 * d[1];
    return {farEven - far2 * (d[2] - near2 * d[0]),
            nearEven + near * nearOdd,
            nearEven + -near * nearOdd,
            farEven + far * farOdd,
            farEven + -far * farOdd,
            d[5] - near2 * d[3] - far2 * farOdd};
  }

  template <typename T>
  Line<T> output(const Line<T> &m) const {
    T nearSum = m[1] + m[2];
    T nearDifference = m[1] - m[2];
    if (tile == 2)
      return {m[0] + nearSum, nearDifference - m[3], {}, {}, {}, {}};
    T farSum = m[3] + m[4];
    T farDifference = m[3] - m[4];
    return {m[0] + nearSum + farSum,
            near * nearDifference + far * farDifference,
            near * near * nearSum + far * far * farSum,
            m[5] + near * near * near * nearDifference + far * far * far * farDifference,
            {},
            {}};
  }

  /// The most that `output` multiplies a point by.
  float weightOf(int64_t point) const {
    return tile == 4 && (point == 3 || point == 4) ? far * far * far : 1;
  }
};

} // namespace stairwell::kernel
