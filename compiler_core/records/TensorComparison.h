#pragma once

#include "compiler_core/records/Tensor.pb.h"

#include <cstdint>
#include <string>

namespace stairwell {

/// Floats agree when |actual - expected| <= absolute + relative * |expected|. NaN agrees with NaN,
/// and an infinity with itself. Integers and bools must be equal.
struct Tolerance {
  double relative = 1e-3;
  double absolute = 1e-5;
};

struct TensorComparison {
  /// Why the values could not be compared (another type or shape); empty when they could.
  std::string incomparable;
  int64_t mismatchCount = 0;
  /// Infinite where one side alone is NaN or infinite.
  double largestAbsoluteError = 0;
  /// Of the elements whose expected value is not zero.
  double largestRelativeError = 0;
  /// Row-major indices; -1 when there is no such element.
  int64_t largestAbsoluteErrorAt = -1;
  int64_t largestRelativeErrorAt = -1;
  int64_t worstMismatchAt = -1;

  bool agrees() const { return incomparable.empty() && mismatchCount == 0; }
};

/// Floats of different widths can be compared.
TensorComparison compareTensors(const records::Tensor &actual, const records::Tensor &expected,
                                Tolerance tolerance);

/// One line for a terminal, such as "3 of 10 values differ; at [0, 4] got 1.5, expected 2".
std::string describe(const TensorComparison &comparison, const records::Tensor &actual,
                     const records::Tensor &expected);

} // namespace stairwell
