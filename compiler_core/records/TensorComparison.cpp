#include "compiler_core/records/TensorComparison.h"

#include "compiler_core/records/TensorValues.h"

#include <cmath>
#include <limits>
#include <sstream>

namespace stairwell {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

double floatError(double actual, double expected) {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected)))
    return 0;
  return std::isfinite(actual) && std::isfinite(expected) ? std::abs(actual - expected) : infinity;
}

/// By bytes, because two large integers can round to one double.
double integerError(const records::Tensor &actual, const records::Tensor &expected, int64_t index) {
  int64_t size = elementSize(actual.type());
  if (actual.data().compare(index * size, size, expected.data(), index * size, size) == 0)
    return 0;
  return std::max(1.0, std::abs(valueAt(actual, index) - valueAt(expected, index)));
}

void keepLargest(double value, int64_t index, double &largest, int64_t &largestAt) {
  if (value > largest) {
    largest = value;
    largestAt = index;
  }
}

} // namespace

TensorComparison compareTensors(const records::Tensor &actual, const records::Tensor &expected,
                                Tolerance tolerance) {
  bool floats = isFloat(actual.type()) && isFloat(expected.type());
  if ((!floats && actual.type() != expected.type()) || shapeOf(actual) != shapeOf(expected))
    return {.incomparable = "got " + describe(actual) + ", expected " + describe(expected)};

  TensorComparison result;
  double worstExcess = 0;
  for (int64_t index = 0, count = elementCount(actual); index < count; ++index) {
    double wanted = valueAt(expected, index);
    double error =
        floats ? floatError(valueAt(actual, index), wanted) : integerError(actual, expected, index);
    if (error == 0)
      continue;
    keepLargest(error, index, result.largestAbsoluteError, result.largestAbsoluteErrorAt);
    if (wanted != 0)
      keepLargest(error == infinity ? infinity : error / std::abs(wanted), index,
                  result.largestRelativeError, result.largestRelativeErrorAt);
    double allowed = floats && error != infinity
                         ? tolerance.absolute + tolerance.relative * std::abs(wanted)
                         : 0;
    result.mismatchCount += error > allowed;
    keepLargest(error - allowed, index, worstExcess, result.worstMismatchAt);
  }
  return result;
}

std::string describe(const TensorComparison &comparison, const records::Tensor &actual,
                     const records::Tensor &expected) {
  if (!comparison.incomparable.empty())
    return comparison.incomparable;
  std::ostringstream text;
  text.precision(3);
  if (comparison.agrees())
    text << "agrees";
  else
    text << comparison.mismatchCount << " of " << elementCount(actual) << " values differ; at "
         << positionText(actual, comparison.worstMismatchAt) << " got "
         << valueText(actual, comparison.worstMismatchAt) << ", expected "
         << valueText(expected, comparison.worstMismatchAt);
  text << " (largest error " << comparison.largestAbsoluteError << ", relative "
       << comparison.largestRelativeError << ")";
  return text.str();
}

} // namespace stairwell
