#pragma once

#include "compiler_core/kernel/schedule/StridedConstant.h"

namespace stairwell::kernel {

/// What Winograd's guard knows of a convolution's weights; see WinogradGuard.h for the terms.
struct GuardTable {
  /// For each channel.
  std::vector<float> scales;
  /// Each `GuardRow`, for each filter.
  std::vector<float> rows;

  /// For the f32 [3, 3, channels, filters]. Nothing if a weight is not finite.
  static std::optional<GuardTable> of(const StridedConstant &weights, int64_t tile);
  /// False then too, and if even a dense image would often need plain sums, as it does where most
  /// weights are 0. That is judged from a sample of the filters.
  static bool wouldServe(const StridedConstant &weights, int64_t tile);
};

} // namespace stairwell::kernel
