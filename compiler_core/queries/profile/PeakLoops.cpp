#include "compiler_core/queries/profile/PeakLoops.h"

namespace stairwell {
namespace {

template <int Bytes>
struct Loops {
  using Vector [[gnu::vector_size(Bytes), gnu::may_alias]] = float;
  static constexpr int chains = 12, vectorsInLines = sizeof(CacheLines) / Bytes;

  [[gnu::always_inline]] static double multiply() {
    constexpr int steps = 1 << 20;
    volatile float unknown = 0.5F;
    const Vector factor = Vector{} + unknown;
    Vector sums[chains];
    for (Vector &sum : sums)
      sum = Vector{} + unknown;
    for (int step = 0; step < steps; ++step)
#pragma GCC unroll 16
      for (Vector &sum : sums)
        sum = sum * factor + factor;
    for (const Vector &sum : sums) [[maybe_unused]]
      const volatile Vector kept = sum;
    return 2.0 * steps * chains * Bytes / sizeof(float);
  }

  template <bool Writes>
  [[gnu::always_inline]] static double sweep(std::span<CacheLines> buffer) {
    const size_t rounds = 1 + (size_t{64} << 20) / buffer.size_bytes();
    for (size_t round = 0; round < rounds; ++round)
      for (CacheLines &lines : buffer)
#pragma GCC unroll 32
        for (int position = 0; position < vectorsInLines; ++position) {
          volatile Vector &place = reinterpret_cast<volatile Vector *>(lines.values)[position];
          if (const Vector value = place; Writes)
            place = value;
        }
    return static_cast<double>((1 + Writes) * rounds * buffer.size_bytes());
  }
};

// Each width needs functions of its own target, and an attribute cannot depend on a template.
#define STAIRWELL_LOOPS(bytes, ...)                                                                \
  PeakLoops {                                                                                      \
    []() __VA_ARGS__ { return Loops<bytes>::multiply(); },                                         \
        [](std::span<CacheLines> buffer)                                                           \
            __VA_ARGS__ { return Loops<bytes>::sweep<false>(buffer); },                            \
        [](std::span<CacheLines> buffer) __VA_ARGS__ { return Loops<bytes>::sweep<true>(buffer); } \
  }

} // namespace

PeakLoops peakLoopsFor([[maybe_unused]] int vectorBytes, [[maybe_unused]] bool hasFma) {
#ifdef __x86_64__
  if (vectorBytes == 64)
    return STAIRWELL_LOOPS(64, __attribute__((target("avx512f"))));
  if (vectorBytes == 32)
    return hasFma ? STAIRWELL_LOOPS(32, __attribute__((target("avx,fma"))))
                  : STAIRWELL_LOOPS(32, __attribute__((target("avx"))));
#endif
  return STAIRWELL_LOOPS(16, );
}

} // namespace stairwell
