#include "compiler_core/queries/memory/PlanFigures.h"

#include "compiler_core/memory/placement/Checker.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

#include <chrono>
#include <map>

namespace stairwell {

using records::MemoryPlan;

void findPeak(MemoryPlan &plan, int64_t alignment) {
  std::vector<memory::Buffer> padded;
  std::map<int64_t, int64_t> changes;
  for (const MemoryPlan::Buffer &buffer : plan.buffers()) {
    changes[buffer.lower()] += buffer.size();
    changes[buffer.upper()] -= buffer.size();
    padded.push_back({buffer.lower(), buffer.upper(),
                      llvm::divideCeilSigned(buffer.size(), alignment) * alignment});
  }
  plan.set_aligned_bound_bytes(memory::lowerBound(padded));
  int64_t live = 0;
  for (auto [step, change] : changes) {
    live += change;
    if (live > plan.lower_bound_bytes()) {
      plan.set_lower_bound_bytes(live);
      plan.set_peak_step(step);
    }
  }
}

void addViolations(MemoryPlan &plan, std::span<const int> buffers, int64_t poolBytes,
                   int64_t alignment) {
  std::vector<memory::Claim> claims;
  for (int position : buffers) {
    const MemoryPlan::Buffer &buffer = plan.buffers(position);
    claims.push_back({buffer.lower(), buffer.upper(), buffer.offset(), buffer.size(), alignment});
  }
  for (const memory::Violation &found : memory::checkClaims(claims, poolBytes)) {
    using enum memory::Violation::Kind;
    MemoryPlan::Violation &violation = *plan.add_violations();
    violation.set_kind(found.kind == Overlap      ? MemoryPlan::Violation::OVERLAP
                       : found.kind == Misaligned ? MemoryPlan::Violation::MISALIGNED
                                                  : MemoryPlan::Violation::OVERRUN);
    violation.set_buffer(buffers[found.claim]);
    violation.set_other(buffers[found.other]);
  }
}

void placeAnew(MemoryPlan &plan, const memory::PlacementOptions &options) {
  std::vector<memory::Buffer> buffers;
  for (const MemoryPlan::Buffer &buffer : plan.buffers())
    buffers.push_back({buffer.lower(), buffer.upper(), buffer.size()});
  const auto start = std::chrono::steady_clock::now();
  const memory::Placement placement = memory::place(buffers, options);
  plan.set_planning_seconds(
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());

  for (auto [buffer, offset] : llvm::zip_equal(*plan.mutable_buffers(), placement.offsets))
    buffer.set_offset(offset);
  plan.set_pool_bytes(placement.poolBytes);
  plan.set_layout(MemoryPlan::ONE_POOL);
  plan.clear_violations();
  addViolations(plan, llvm::to_vector(llvm::seq(plan.buffers_size())), placement.poolBytes,
                options.alignment);
}

std::string describe(const MemoryPlan::Violation &violation, const MemoryPlan &plan) {
  const MemoryPlan::Buffer &buffer = plan.buffers(violation.buffer());
  auto name = [](const MemoryPlan::Buffer &each) {
    return llvm::formatv("'{0}' ({1} bytes at offset {2})", each.id(), each.size(), each.offset())
        .str();
  };
  if (violation.kind() == MemoryPlan::Violation::OVERLAP)
    return llvm::formatv("buffer {0} overlaps {1} at step {2}", name(buffer),
                         name(plan.buffers(violation.other())), buffer.lower());
  return "buffer " + name(buffer) +
         (violation.kind() == MemoryPlan::Violation::MISALIGNED ? " is misaligned"
                                                                : " does not fit in its pool");
}

} // namespace stairwell
