#pragma once

// This shares no code and no type with the planner, so that one mistake cannot pass both.

#include <cstdint>
#include <span>
#include <vector>

namespace stairwell::memory {

/// The bytes [offset, offset + size), held during the steps [lower, upper).
struct Claim {
  int64_t lower = 0;
  int64_t upper = 0;
  int64_t offset = 0;
  int64_t size = 0;
  int64_t alignment = 1;
};

struct Violation {
  enum class Kind { Overlap, Misaligned, Overrun };
  Kind kind;
  size_t claim;
  /// For an overlap, a claim that starts no later and holds some of the same bytes.
  size_t other = 0;

  bool operator==(const Violation &) const = default;
};

/// Everything wrong with a plan, in order of time, with at most one overlap for each claim.
std::vector<Violation> checkClaims(std::span<const Claim> claims, int64_t poolBytes);

} // namespace stairwell::memory
