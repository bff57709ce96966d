#include "compiler_core/sizes/SizeForm.h"

#include <gtest/gtest.h>

#include <random>

using namespace stairwell;

namespace {

class SizeTest : public testing::Test {
protected:
  Size dim(unsigned position, const char *name) {
    return table.leaf(AtomKind::Dim, {}, position, name, /*dependsOnData=*/false);
  }

  SizeTable table;
  Size batch = dim(0, "batch"), length = dim(1, "length"), past = dim(2, "past");
};

using Point = std::array<int64_t, 3>;

int64_t floored(int64_t a, int64_t b) { return int64_t(std::floor(double(a) / double(b))); }

int64_t valueAt(Size size, const Point &point);

int64_t valueAt(const Atom &atom, const Point &point) {
  auto operand = [&](int index) { return valueAt(atom.operands[index], point); };
  switch (atom.kind) {
  case AtomKind::FloorDiv:
    return floored(operand(0), operand(1));
  case AtomKind::Min:
    return std::min(operand(0), operand(1));
  case AtomKind::Max:
    return std::max(operand(0), operand(1));
  case AtomKind::Equal:
    return operand(0) == operand(1);
  case AtomKind::LessEqual:
    return operand(0) <= operand(1);
  case AtomKind::Select:
    return operand(0) ? operand(1) : operand(2);
  case AtomKind::Product:
    return operand(0) * operand(1);
  default:
    return point[atom.position];
  }
}

int64_t valueAt(Size size, const Point &point) {
  int64_t sum = 0;
  for (const Term &term : termsOf(size)) {
    int64_t value = term.coefficient;
    for (const Atom *factor : term.factors)
      value *= valueAt(*factor, point);
    sum += value;
  }
  return sum;
}

/// A random formula, both simplified and worked out directly at one point.
struct Sample {
  Size size;
  int64_t value;
};

Sample randomSample(std::mt19937 &random, llvm::ArrayRef<Size> dims, const Point &point,
                    int depth) {
  if (depth == 0 || random() % 6 == 0) {
    int64_t constant = int64_t(random() % 12) - 3;
    size_t leaf = random() % 5;
    return leaf < dims.size() ? Sample{dims[leaf], point[leaf]} : Sample{constant, constant};
  }
  Sample a = randomSample(random, dims, point, depth - 1),
         b = randomSample(random, dims, point, depth - 1);
  int64_t divisor = 1 + random() % 4;
  switch (random() % 11) {
  case 0:
    return {a.size + b.size, a.value + b.value};
  case 1:
    return {a.size - b.size, a.value - b.value};
  case 2:
    return {a.size * b.size, a.value * b.value};
  case 3:
    return {floorDiv(a.size, divisor), floored(a.value, divisor)};
  case 4:
    return b.value ? Sample{floorDiv(a.size, b.size), floored(a.value, b.value)} : a;
  case 5:
    return b.value ? Sample{ceilDiv(a.size, b.size), -floored(-a.value, b.value)} : a;
  case 6:
    return {minOf(a.size, b.size), std::min(a.value, b.value)};
  case 7:
    return {maxOf(a.size, b.size), std::max(a.value, b.value)};
  case 8:
    return {isEqual(a.size, b.size), a.value == b.value};
  case 9:
    return {isLess(a.size, b.size), a.value < b.value};
  default:
    return {select(isLessEqual(a.size, divisor), a.size, b.size),
            a.value <= divisor ? a.value : b.value};
  }
}

TEST_F(SizeTest, SimplifyingKeepsTheValueWithinItsBounds) {
  std::mt19937 random(1);
  for (int round = 0; round < 30000; ++round) {
    Point point{int64_t(random() % 4), int64_t(random() % 9), int64_t(random() % 6)};
    auto [size, value] = randomSample(random, {batch, length, past}, point, 4);
    ASSERT_EQ(valueAt(size, point), value) << size.str() << " in round " << round;
    ASSERT_LE(boundsOf(size).lowest, value) << size.str();
    ASSERT_GE(boundsOf(size).highest, value) << size.str();
  }
}

TEST_F(SizeTest, DividesPolynomialsExactly) {
  EXPECT_EQ(floorDiv(batch * length * 384, batch * 384), length);
  EXPECT_EQ(floorDiv((past + length) * batch * 64, past + length), batch * 64);
  EXPECT_EQ(floorDiv(batch * length * 384, batch * 768).str(), "floordiv(length, 2)");
}

TEST_F(SizeTest, StridedBranchesOfAResidualBlockAgree) {
  auto windows = [](Size input, int kernel, int pad) {
    return floorDiv(input + 2 * pad - kernel, 2) + 1;
  };
  EXPECT_EQ(windows(length, 3, 1), windows(length, 1, 0));
  EXPECT_EQ(windows(windows(length, 7, 3), 3, 1).str(), "floordiv(length + 3, 4)");
}

TEST_F(SizeTest, ProvesWhatHoldsForClampedSlices) {
  EXPECT_EQ(minOf(length, INT64_MAX), length);
  EXPECT_EQ(isLessEqual(minOf(past + length, 1024) - minOf(past, 1024), length), 1);
  EXPECT_FALSE(isLessEqual(length, 512).constant());
}

TEST_F(SizeTest, BroadcastingAgainChangesNothing) {
  Size joined = broadcastOf(batch, length);
  EXPECT_EQ(broadcastOf(joined, batch), joined);
  EXPECT_TRUE(mayStretch(batch, joined));
  EXPECT_FALSE(mayStretch(minOf(length, 512), length));
}

TEST_F(SizeTest, RepeatedSquaringStaysSmall) {
  Size size = batch + length + past;
  for (int step = 0; step < 200; ++step)
    size = size * size + 1;
  EXPECT_LT(termsOf(size).size(), 100u);
}

} // namespace
