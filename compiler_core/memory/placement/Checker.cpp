#include "compiler_core/memory/placement/Checker.h"

#include <algorithm>
#include <numeric>

namespace stairwell::memory {

std::vector<Violation> checkClaims(std::span<const Claim> claims, int64_t poolBytes) {
  std::vector<size_t> byStart(claims.size());
  std::iota(byStart.begin(), byStart.end(), 0);
  std::ranges::sort(byStart, {}, [&](size_t i) { return std::pair(claims[i].lower, i); });

  std::vector<Violation> violations;
  std::vector<size_t> alive;
  for (size_t i : byStart) {
    const Claim &claim = claims[i];
    if (claim.offset % claim.alignment != 0)
      violations.push_back({Violation::Kind::Misaligned, i});
    // Wide sums, since a wrong plan may hold any number.
    const __int128 end = static_cast<__int128>(claim.offset) + claim.size;
    if (claim.offset < 0 || end > poolBytes)
      violations.push_back({Violation::Kind::Overrun, i});
    if (claim.size <= 0 || claim.lower >= claim.upper)
      continue;

    std::erase_if(alive, [&](size_t j) { return claims[j].upper <= claim.lower; });
    const auto other = std::ranges::find_if(alive, [&](size_t j) {
      return claims[j].offset < end &&
             claim.offset < static_cast<__int128>(claims[j].offset) + claims[j].size;
    });
    if (other != alive.end())
      violations.push_back({Violation::Kind::Overlap, i, *other});
    alive.push_back(i);
  }
  return violations;
}

} // namespace stairwell::memory
