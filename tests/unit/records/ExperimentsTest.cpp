#include "compiler_core/records/KernelGroups.h"
#include "compiler_core/records/Timing.h"

#include <gmock/gmock.h>

namespace stairwell {
namespace {

using testing::ElementsAre;
using Verdict = TimeRatio::Verdict;

TEST(TimeRatio, ASteadyDifferenceIsOneAndOutliersDoNotMoveIt) {
  std::vector<double> turns(40, 0.9);
  turns[3] = 7;
  turns[11] = 0.1;
  const TimeRatio time = TimeRatio::of(std::vector{turns, turns});
  EXPECT_DOUBLE_EQ(time.ratio, 0.9);
  EXPECT_NEAR(time.spread, 0.018, 1e-9);
  EXPECT_EQ(time.verdict(), Verdict::Faster);
}

TEST(TimeRatio, TurnsOrRoundsThatDisagreeAreNoise) {
  const std::vector<double> scattered{0.7, 1.5, 0.8, 1.4, 1.1, 1.1};
  EXPECT_EQ(TimeRatio::of(std::array{scattered}).verdict(), Verdict::WithinNoise);
  const std::vector<double> high(50, 1.1), level(20, 0.99);
  EXPECT_EQ(TimeRatio::of(std::vector{high, level}).verdict(), Verdict::WithinNoise);
  EXPECT_EQ(TimeRatio::of(std::vector{high, high}).verdict(), Verdict::Slower);
}

void add(records::Profile &profile, const char *name, const std::vector<std::string> &nodes,
         double ms, const char *layer) {
  records::Profile::Kernel &kernel = *profile.add_kernels();
  kernel.set_name(name);
  kernel.mutable_nodes()->Assign(nodes.begin(), nodes.end());
  kernel.set_ms(ms);
  kernel.set_layer(layer);
  kernel.add_ops();
  kernel.add_ops();
}

TEST(KernelGroups, KernelsAreMatchedAcrossOtherFusions) {
  records::Profile a, b;
  add(a, "first", {"p", "q"}, 1, "one");
  add(a, "second", {"r"}, 2, "one");
  add(a, "second", {"s"}, 4, "two");
  add(b, "alone", {"p"}, 8, "one");
  add(b, "joined", {"q", "r"}, 16, "one");
  add(b, "last", {"s"}, 32, "two");
  add(b, "new", {"t"}, 64, "two");

  const std::vector<KernelGroup> calls = matchKernels(a, b, Grouping::Call);
  ASSERT_EQ(calls.size(), 3U);
  EXPECT_THAT(calls[0].nodes, ElementsAre("p", "q", "r"));
  EXPECT_EQ(calls[0].sides[0].ms, 3);
  EXPECT_EQ(calls[0].sides[1].ms, 24);
  EXPECT_TRUE(calls[2].sides[0].kernels.empty());
  EXPECT_EQ(matchKernels(a, b, Grouping::Layer).back().sides[1].ms, 96);

  const std::vector<KernelGroup> kernels = groupKernels(a, Grouping::Kernel);
  ASSERT_EQ(kernels.size(), 2U);
  EXPECT_THAT(kernels[1].sides[0].kernels, ElementsAre(1, 2));
}

} // namespace
} // namespace stairwell
