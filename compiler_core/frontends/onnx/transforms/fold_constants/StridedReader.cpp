#include "compiler_core/frontends/onnx/transforms/fold_constants/StridedReader.h"

#include <cstring>
#include <numeric>

using namespace mlir;

namespace stairwell {
namespace {

/// A transpose reads this many rows of its source side by side.
constexpr int64_t stripLength = 64;

template <size_t width>
void copyRun(char *destination, const char *source, int64_t step, int64_t count) {
  for (int64_t index = 0; index < count; ++index)
    std::memcpy(destination + index * width, source + index * step * int64_t(width), width);
}

} // namespace

StridedReader::StridedReader(ElementsAttr constant, const onnx::Strides &given,
                             ArrayRef<int64_t> givenExtents)
    : bytes(constant), width(elementBytes(constant.getElementType())), strides{given.first, {0}},
      extents{1} {
  for (auto [step, extent] : llvm::zip(given.steps, givenExtents)) {
    if (extent == 1)
      continue;
    if (extents.back() != 1 && strides.steps.back() != step * extent) {
      extents.push_back(1);
      strides.steps.emplace_back();
    }
    extents.back() *= extent;
    strides.steps.back() = step;
  }
}

void StridedReader::read(int64_t begin, int64_t count, char *destination) const {
  auto copy = width == 1   ? copyRun<1>
              : width == 2 ? copyRun<2>
              : width == 4 ? copyRun<4>
                           : copyRun<8>;
  while (count > 0) {
    int64_t run = std::min(count, extents.back() - begin % extents.back());
    const char *source = bytes.as().data() + strides.locate(begin, extents) * width;
    if (strides.steps.back() == 1)
      std::memcpy(destination, source, run * width);
    else
      copy(destination, source, strides.steps.back(), run);
    begin += run;
    count -= run;
    destination += run * width;
  }
}

void StridedReader::readAll(char *destination) const {
  int64_t count = std::accumulate(extents.begin(), extents.end(), int64_t(1), std::multiplies());
  int64_t row = extents.back();
  if (std::abs(strides.steps.back()) <= 1)
    return read(0, count, destination);
  for (int64_t strip = 0; strip < row; strip += stripLength)
    for (int64_t begin = strip; begin < count; begin += row)
      read(begin, std::min(stripLength, row - strip), destination + begin * width);
}

} // namespace stairwell
