#include "compiler_core/tensors/Image.h"
#include "compiler_core/records/TensorValues.h"

#include <gmock/gmock.h>

namespace stairwell {
namespace {

using Settings = records::ImageSettings;
using testing::ElementsAre;
using testing::HasSubstr;

// Four columns and two rows: red, green, blue and (10, 20, 30), above white.
constexpr const char *colours = "tests/unit/tensors/pictures/colours.png";
// Stored 16 wide and 8 tall, black left of white, and marked as turned a quarter to the right.
constexpr const char *turned = "tests/unit/tensors/pictures/turned.JPG";

llvm::Expected<records::Tensor> read(const char *path, records::ElementType type,
                                     std::vector<int64_t> shape, const Settings &settings = {}) {
  records::TensorSpec spec;
  spec.set_name("x");
  spec.set_type(type);
  spec.mutable_shape()->Assign(shape.begin(), shape.end());
  return readImage(path, spec, settings);
}

std::vector<double> valuesOf(llvm::Expected<records::Tensor> tensor) {
  if (!tensor)
    throw std::runtime_error(toString(tensor.takeError()));
  std::vector<double> values;
  for (int64_t index = 0; index < elementCount(*tensor); ++index)
    values.push_back(valueAt(*tensor, index));
  return values;
}

TEST(Image, TheShapeTellsTheLayoutAndCroppingKeepsTheMiddle) {
  EXPECT_THAT(valuesOf(read(colours, records::UINT8, {1, 3, 2, 2})),
              ElementsAre(0, 0, 255, 255, 255, 0, 255, 255, 0, 255, 255, 255));
  EXPECT_THAT(valuesOf(read(colours, records::FLOAT32, {-1, 2, 2, 3})),
              ElementsAre(0, 1, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1));
}

TEST(Image, OneChannelIsBrightness) {
  EXPECT_THAT(valuesOf(read(colours, records::UINT8, {-1, -1})),
              ElementsAre(76, 150, 29, 18, 255, 255, 255, 255));
}

TEST(Image, ChannelsAreOrderedThenNormalised) {
  Settings settings;
  settings.set_layout(Settings::NHWC);
  settings.set_bgr(true);
  settings.set_scale(2);
  for (double mean : {10, 20, 30})
    settings.add_mean(mean);
  settings.add_deviation(10);
  std::vector<double> values = valuesOf(read(colours, records::FLOAT32, {2, 4, 3}, settings));
  EXPECT_THAT(std::vector(values.begin() + 9, values.begin() + 12), ElementsAre(5, 2, -1));
}

TEST(Image, APhotographIsTurnedUpright) {
  records::Tensor whole = llvm::cantFail(read(turned, records::UINT8, {-1, -1}));
  EXPECT_THAT(shapeOf(whole), ElementsAre(16, 8));
  Settings settings;
  settings.set_resize(Settings::STRETCH);
  EXPECT_THAT(valuesOf(read(turned, records::FLOAT32, {2, 1}, settings)),
              ElementsAre(testing::DoubleNear(0, 0.02), testing::DoubleNear(1, 0.02)));
}

TEST(Image, WhatCannotWorkSaysWhy) {
  auto failure = [](llvm::Expected<records::Tensor> tensor) {
    return toString(tensor.takeError());
  };
  EXPECT_THAT(failure(read(colours, records::FLOAT32, {1, 3, 3, 3})), HasSubstr("choose a layout"));
  EXPECT_THAT(failure(read(colours, records::FLOAT32, {2, 16, 32})), HasSubstr("got a picture"));
  EXPECT_THAT(failure(read(colours, records::FLOAT32, {10})),
              HasSubstr("input 'x' needs float32 10"));
  EXPECT_THAT(failure(read(colours, records::INT8, {2, 4})), HasSubstr("150, which is no int8"));
  EXPECT_THAT(failure(read("LICENSE", records::FLOAT32, {2, 2})), HasSubstr("LICENSE: "));
}

} // namespace
} // namespace stairwell
