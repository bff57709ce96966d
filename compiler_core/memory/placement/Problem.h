#pragma once

#include "compiler_core/memory/placement/Placement.h"

namespace stairwell::memory {

/// Buffers with their time compressed to sections: the largest sets of buffers that are alive
/// together, in order. Two buffers conflict exactly when they share a section.
struct Problem {
  /// Every buffer has a size and a lifetime.
  explicit Problem(std::span<const Buffer> original);

  int count() const { return static_cast<int>(buffers.size()); }
  int sectionCount() const { return static_cast<int>(load.size()); }
  int64_t height(std::span<const int64_t> offsets) const;

  /// `lower` and `upper` count sections.
  std::vector<Buffer> buffers;
  /// The sum of the sizes in each section.
  std::vector<int64_t> load;
  int64_t lowerBound = 0;

  /// Whether conflicts are few enough for the two tables below, which are empty otherwise.
  bool isSparse = false;
  std::vector<std::vector<int>> buffersInSection;
  std::vector<std::vector<int>> conflicts;
};

} // namespace stairwell::memory
