#pragma once

#include "compiler_core/records/Profile.pb.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace stairwell {

enum class Grouping { Call, Kernel, Op, Layer };

/// Rows of a profile, or of two, that are shown as one.
struct KernelGroup {
  struct Side {
    /// Positions in the profile's kernels, ascending.
    std::vector<int> kernels;
    double ms = 0, calls = 0;
    /// Unset if that of any kernel is.
    std::optional<double> flops = 0, bytes = 0;
  };

  std::string name;
  std::vector<std::string> nodes;
  /// What its kernels work on, if that is the same for all.
  std::string shapes;
  std::array<Side, 2> sides;
};

/// In program order. Only the first side of each is filled.
std::vector<KernelGroup> groupKernels(const records::Profile &profile, Grouping grouping);

/// The finest groups have the same nodes on both sides, however those were fused.
std::vector<KernelGroup> matchKernels(const records::Profile &a, const records::Profile &b,
                                      Grouping grouping);

} // namespace stairwell
