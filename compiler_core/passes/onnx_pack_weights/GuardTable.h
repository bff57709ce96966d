#pragma once

#include "compiler_core/passes/onnx_pack_weights/StridedConstant.h"

namespace stairwell {

/// What Winograd's guard knows of a convolution's weights; see WinogradGuard.h for the terms.
struct GuardTable {
  /// For each channel.
  std::vector<float> scales;
  /// Each `GuardRow`, for each filter.
  std::vector<float> rows;

  /// For the f32 [3, 3, channels, filters]. Nothing if a weight is not finite, or if even a dense
  /// image would often need plain sums, as it does where most weights are 0.
  static std::optional<GuardTable> of(const StridedConstant &weights, int64_t tile);
};

} // namespace stairwell
