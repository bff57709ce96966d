// Winograd's algorithm rounds in proportion to a whole patch and a whole filter, but an output must
// be within 1e-4 of its own window's sum of |x| |w|, here called its *mass*. So each output is
// kept only if its mass is shown to reach the tile's *demand*, 1e4 times its rounding error.
//
// The demand is estimated, for each tile and filter, from the norms of the patch, of the filter and
// of the transformed products. It is infinite or NaN if any of those is.
//
// The mass is bounded from below, with certainty, in three ways of rising cost:
//
// 1. It is at least the output's magnitude.
// 2. For any t, sum |x| |w| >= t sum |x| - sum |x| max(t - |w|, 0), and Cauchy's inequality bounds
//    the last sum by norms. So the mass is at least sum |x| times a *floor* that depends only on
//    the filter and on the window's *spread*, (sum |x|)^2 / sum x^2: the number of cells that
//    count. Floors are tabulated when compiling.
// 3. It is summed, along with the plain convolution, until it reaches the demand. If it never does,
//    the plain sum is the output.
//
// Channels are first given *scales* that even out the weights, which tightens 2 and the demand.

#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

namespace stairwell::kernel {

/// Floats are graded by their leading bits, in four steps to each power of two.
inline constexpr int gradeShift = 21;
inline constexpr int32_t gradeOfOne = std::bit_cast<int32_t>(1.f) >> gradeShift;

inline int32_t gradeOf(float value) {
  return (std::bit_cast<int32_t>(value) >> gradeShift) - gradeOfOne;
}
inline float leastOfGrade(int32_t grade) {
  return std::bit_cast<float>((grade + gradeOfOne) << gradeShift);
}

/// The operands of a `kernel.winograd_output`'s guard.
enum GuardPart { Image, Taps, Magnitudes, Squares, Table };

/// The rows of a guard's table, which has a column for each filter.
enum GuardRow {
  /// The norm that the transformed products have at most, as a rule, for a patch of norm 1.
  Gain,
  /// The demand for each unit of `errorScale`.
  Demand,
  /// The floor for spreads of grade 0, and then for each further grade.
  FirstFloor
};

/// What rounding errors are in proportion to. Products that exceed what is `usual` for the patch
/// come from terms of one sign, whose errors add up too. The factors leave a margin of two over the
/// largest errors in trained networks; tests/models/test_convolution_accuracy.py tries them.
template <typename T>
T errorScale(T usual, T products, T excess) {
  return 0.9f * usual + 0.75f * (products + products * excess);
}

/// A sum over channels rounds by about the root of their number, after the transforms' own errors.
inline float demandPerError(int64_t channels) {
  return 1e4f * 0x1p-24f * std::sqrt(static_cast<float>(channels + 16));
}

} // namespace stairwell::kernel
