#include "compiler_core/records/TensorComparison.h"
#include "compiler_core/records/TensorStatistics.h"
#include "compiler_core/records/TensorValues.h"

#include <gmock/gmock.h>

#include <cmath>

namespace stairwell {
namespace {

using testing::ElementsAre;

records::Tensor listOf(records::ElementType type, std::vector<std::string> values) {
  records::Tensor tensor = zeroTensor(type, std::vector{std::ssize(values)});
  for (int64_t index = 0; index < std::ssize(values); ++index)
    EXPECT_TRUE(setValueFromText(tensor, index, values[index])) << values[index];
  return tensor;
}

TEST(TensorValues, EveryHalfPrecisionValueReadsBackFromItsText) {
  for (records::ElementType type : {records::FLOAT16, records::BFLOAT16}) {
    records::Tensor tensor = zeroTensor(type, {});
    records::Tensor again = tensor;
    for (int bits = 0; bits < 0x10000; ++bits) {
      tensor.set_data({static_cast<char>(bits), static_cast<char>(bits >> 8)});
      ASSERT_TRUE(setValueFromText(again, 0, valueText(tensor, 0)));
      ASSERT_TRUE(std::isnan(valueAt(tensor, 0)) || again.data() == tensor.data()) << bits;
    }
  }
}

TEST(TensorValues, TextIsShortAndExact) {
  EXPECT_EQ(valueText(listOf(records::FLOAT32, {"0.1"}), 0), "0.1");
  EXPECT_EQ(valueText(listOf(records::FLOAT16, {"0.1"}), 0), "0.1");
  EXPECT_EQ(valueText(listOf(records::INT64, {"9007199254740993"}), 0), "9007199254740993");
  EXPECT_EQ(valueText(listOf(records::INT8, {"-3.000e+00"}), 0), "-3");
}

TEST(TensorValues, RefusesWhatATypeCannotHold) {
  std::vector<std::pair<records::ElementType, std::string>> cases = {
      {records::UINT8, "256"}, {records::UINT8, "-1"},      {records::INT32, "1.5"},
      {records::INT32, "nan"}, {records::FLOAT16, "70000"}, {records::FLOAT32, "1e39"},
      {records::BOOL, "2"},    {records::FLOAT32, "1.5x"},  {records::FLOAT32, ""}};
  for (const auto &[type, text] : cases) {
    records::Tensor tensor = zeroTensor(type, {});
    EXPECT_FALSE(setValueFromText(tensor, 0, text)) << text;
  }
}

TEST(TensorStatistics, LeavesOutWhatIsNotFinite) {
  records::Tensor tensor = listOf(records::FLOAT32, {"nan", "0", "4", "-inf", "4", "0"});
  TensorStatistics statistics = statisticsOf(tensor);
  EXPECT_THAT(statistics,
              testing::FieldsAre(6, 1, 1, 2, 0, 4, testing::DoubleEq(2), testing::DoubleEq(2)));
  EXPECT_THAT(histogramOf(tensor, statistics, 3), ElementsAre(2, 0, 2));
  EXPECT_THAT(largestValues(tensor, 3), ElementsAre(2, 4, 1));
}

TEST(TensorComparison, FindsTheLargestErrorsAndTheWorstMismatch) {
  TensorComparison result =
      compareTensors(listOf(records::FLOAT32, {"10002", "1.5", "nan", "inf"}),
                     listOf(records::FLOAT64, {"10000", "1", "nan", "inf"}), {});
  EXPECT_THAT(result, testing::FieldsAre("", 1, 2, 0.5, 0, 1, 1));
}

TEST(TensorComparison, NoToleranceHidesNanOrAWrongInteger) {
  Tolerance wide{.relative = 1e9, .absolute = 1e9};
  EXPECT_EQ(compareTensors(listOf(records::FLOAT32, {"nan", "1", "1", "-inf"}),
                           listOf(records::FLOAT32, {"1", "nan", "inf", "inf"}), wide)
                .mismatchCount,
            4);
  EXPECT_FALSE(compareTensors(listOf(records::INT64, {"9007199254740993"}),
                              listOf(records::INT64, {"9007199254740992"}), wide)
                   .agrees());
  EXPECT_EQ(compareTensors(listOf(records::INT8, {"1"}), listOf(records::INT8, {"1", "1"}), wide)
                .incomparable,
            "got int8 1, expected int8 2");
}

} // namespace
} // namespace stairwell
