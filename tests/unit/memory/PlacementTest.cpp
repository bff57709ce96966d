#include "compiler_core/memory/placement/Placement.h"
#include "compiler_core/memory/placement/Checker.h"

#include "llvm/ADT/STLExtras.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

namespace stairwell::memory {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<Claim> claimsOf(const std::vector<Buffer> &buffers, const Placement &placement,
                            int64_t alignment = 1) {
  std::vector<Claim> claims;
  for (auto [buffer, offset] : llvm::zip_equal(buffers, placement.offsets))
    claims.push_back({buffer.lower, buffer.upper, offset, buffer.size, alignment});
  return claims;
}

bool isSound(const std::vector<Buffer> &buffers, const Placement &placement,
             int64_t alignment = 1) {
  return checkClaims(claimsOf(buffers, placement, alignment), placement.poolBytes).empty();
}

int64_t anyBelow(int64_t end) { return *rc::gen::resize(100, rc::gen::inRange<int64_t>(0, end)); }

std::vector<Buffer> anyBuffers(int64_t count, int64_t steps, int64_t sizes) {
  std::vector<Buffer> buffers(count);
  for (Buffer &buffer : buffers) {
    buffer.lower = anyBelow(steps);
    buffer.upper = buffer.lower + anyBelow(steps);
    buffer.size = anyBelow(sizes);
  }
  return buffers;
}

/// Some order of stacking gives the least pool, so this tries them all.
int64_t leastPool(const std::vector<Buffer> &buffers) {
  std::vector<size_t> order(buffers.size());
  std::iota(order.begin(), order.end(), 0);
  int64_t least = INT64_MAX;
  do {
    std::array<int64_t, 16> tops{};
    for (size_t i : order) {
      auto during = std::span(tops).subspan(buffers[i].lower, buffers[i].upper - buffers[i].lower);
      std::ranges::fill(during, std::ranges::max(during) + buffers[i].size);
    }
    least = std::min(least, std::ranges::max(tops));
  } while (std::ranges::next_permutation(order).found);
  return least;
}

/// Fills a pool without gaps, as bricks fill a wall, so that its size is the known optimum.
std::vector<Buffer> fullWall(int64_t steps, int64_t height, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<int64_t> tops(steps);
  std::vector<Buffer> buffers;
  for (auto lowest = tops.begin(); *lowest < height; lowest = std::ranges::min_element(tops)) {
    const int64_t level = *lowest, lower = lowest - tops.begin();
    const auto longest = static_cast<int64_t>(1 + random() % 12);
    const int64_t size = std::min<int64_t>(1 + random() % 16, height - level);
    int64_t upper = lower;
    for (; upper < std::min(steps, lower + longest) && tops[upper] == level; ++upper)
      tops[upper] += size;
    buffers.push_back({lower, upper, size});
  }
  return buffers;
}

RC_GTEST_PROP(Placement, EveryStrategyIsSoundAndSearchIsBest, ()) {
  const std::vector<Buffer> buffers = anyBuffers(anyBelow(40), 20, 300);
  const int64_t alignment = *rc::gen::element(1, 4, 64);
  const int64_t searched = place(buffers, {Strategy::Search, alignment, 1}).poolBytes;
  for (Strategy strategy :
       {Strategy::NoReuse, Strategy::FirstFit, Strategy::GreedyBySize, Strategy::Search}) {
    const Placement placement = place(buffers, {strategy, alignment, 1});
    RC_ASSERT(isSound(buffers, placement, alignment));
    RC_ASSERT(placement.poolBytes >= searched);
  }
  RC_ASSERT(searched >= lowerBound(buffers));
}

RC_GTEST_PROP(Placement, SearchMatchesBruteForce, ()) {
  std::vector<Buffer> buffers = anyBuffers(7, 5, 6);
  for (Buffer &buffer : buffers)
    ++buffer.upper;
  RC_ASSERT(place(buffers).poolBytes == leastPool(buffers));
}

TEST(Placement, SearchRebuildsFullWallsThatGreedyCannot) {
  for (unsigned seed = 0; seed < 5; ++seed) {
    const std::vector<Buffer> buffers = fullWall(30, 48, seed);
    const Placement placement = place(buffers);
    EXPECT_TRUE(isSound(buffers, placement));
    EXPECT_EQ(placement.poolBytes, 48);
    EXPECT_GT(place(buffers, {Strategy::GreedyBySize}).poolBytes, 48);
    EXPECT_EQ(place(buffers).offsets, placement.offsets);
  }
}

TEST(Placement, StrategiesDiffer) {
  const std::vector<Buffer> buffers = {{0, 2, 1}, {1, 4, 2}, {2, 4, 3}};
  EXPECT_THAT(place(buffers, {Strategy::NoReuse}).offsets, ElementsAre(0, 1, 3));
  EXPECT_THAT(place(buffers, {Strategy::FirstFit}).offsets, ElementsAre(0, 1, 3));
  EXPECT_THAT(place(buffers, {Strategy::GreedyBySize}).offsets, ElementsAre(0, 3, 0));
  EXPECT_EQ(lowerBound(buffers), 5);
}

TEST(Placement, HandlesProblemsWithTooManyConflictsToList) {
  std::vector<Buffer> buffers;
  for (int64_t i = 0; i < 3000; ++i)
    buffers.push_back({i, i + 1 + i * 7919 % 6000, 1 + i * 31 % 100});
  const Placement placement = place(buffers, {.budget = 100});
  EXPECT_TRUE(isSound(buffers, placement));
  EXPECT_LT(placement.poolBytes, place(buffers, {Strategy::NoReuse}).poolBytes);
}

RC_GTEST_PROP(Checker, AgreesWithPaintingEveryByte, ()) {
  std::vector<Claim> claims;
  for (const Buffer &buffer : anyBuffers(anyBelow(7), 6, 6))
    claims.push_back({buffer.lower, buffer.upper, anyBelow(12), buffer.size});
  std::set<std::pair<int64_t, int64_t>> painted;
  bool clashes = false;
  for (const Claim &claim : claims)
    for (int64_t step = claim.lower; step < claim.upper; ++step)
      for (int64_t byte = claim.offset; byte < claim.offset + claim.size; ++byte)
        clashes |= !painted.emplace(step, byte).second;
  RC_ASSERT(checkClaims(claims, 18).empty() == !clashes);
}

TEST(Checker, NamesEachKindOfFault) {
  using enum Violation::Kind;
  const std::vector<Claim> claims = {{0, 2, 0, 8, 4},  {1, 3, 4, 4, 4},  {3, 4, 2, 4, 4},
                                     {4, 5, 12, 5, 4}, {5, 6, -4, 4, 4}, {6, 7, INT64_MAX, 8, 1}};
  EXPECT_THAT(checkClaims(claims, 16),
              ElementsAre(Violation{Overlap, 1, 0}, Violation{Misaligned, 2}, Violation{Overrun, 3},
                          Violation{Overrun, 4}, Violation{Overrun, 5}));
}

TEST(Checker, AllowsBuffersThatOnlyTouch) {
  const std::vector<Claim> claims = {{0, 2, 0, 8}, {2, 3, 0, 8}, {0, 3, 8, 8}};
  EXPECT_THAT(checkClaims(claims, 16), IsEmpty());
}

} // namespace
} // namespace stairwell::memory
