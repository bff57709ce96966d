#pragma once

#include "compiler_core/records/Tensor.pb.h"

#include <cstdint>
#include <vector>

namespace stairwell {

struct TensorStatistics {
  int64_t count = 0;
  int64_t nanCount = 0;
  int64_t infinityCount = 0;
  int64_t zeroCount = 0;
  /// These four are of the finite values, and 0 when there is none.
  double minimum = 0;
  double maximum = 0;
  double mean = 0;
  double deviation = 0;
};

TensorStatistics statisticsOf(const records::Tensor &tensor);

/// How many finite values fall in each of `bins` equal ranges from the minimum to the maximum.
std::vector<int64_t> histogramOf(const records::Tensor &tensor, const TensorStatistics &statistics,
                                 int bins);

/// The row-major indices of the `count` largest values, largest first. NaN is left out.
std::vector<int64_t> largestValues(const records::Tensor &tensor, int64_t count);

} // namespace stairwell
