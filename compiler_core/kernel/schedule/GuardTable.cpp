#include "compiler_core/kernel/schedule/GuardTable.h"

#include "compiler_core/kernel/ir/WinogradGuard.h"

#include "llvm/Support/Parallel.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

constexpr int64_t tapCount = 9;
constexpr int64_t mostSampledFilters = 64;
/// Weights more than this many grades below their filter's largest kernel count as 0.
constexpr int32_t weightGrades = 48;

/// A filter has a kernel of nine taps for each channel.
class Filters {
public:
  explicit Filters(const StridedConstant &weights)
      : channels(weights.shape[2]), count(weights.shape[3]), weights(weights), bytes(weights.value),
        taps(weights.offsets(0, 2)), norms(count * channels) {
    llvm::parallelFor(0, count, [&](size_t filter) {
      for (int64_t channel = 0; channel < channels; ++channel) {
        double squares = 0;
        for (const float *first = kernel(filter, channel); int64_t tap : taps)
          squares += static_cast<double>(first[tap]) * first[tap];
        norms[filter * channels + channel] = std::sqrt(squares);
      }
    });
  }

  bool areFinite() const {
    return llvm::all_of(norms, [](double norm) { return std::isfinite(norm); });
  }

  /// The root mean square of each channel's kernels, with every filter counting alike.
  std::vector<float> channelScales() const {
    std::vector<double> shares(channels);
    for (int64_t filter = 0; filter < count; ++filter) {
      ArrayRef<double> own = normsOf(filter);
      double squares = std::inner_product(own.begin(), own.end(), own.begin(), 0.0);
      for (int64_t channel = 0; squares > 0 && channel < channels; ++channel)
        shares[channel] += own[channel] * own[channel] / squares;
    }
    std::vector<float> scales;
    // Only a channel whose weights are all 0 may have no scale.
    for (double share : shares)
      scales.push_back(share > 0 ? std::max(std::sqrt(share * channels / count), 1e-30) : 0);
    return scales;
  }

  const float *kernel(int64_t filter, int64_t channel) const {
    return bytes.as<float>().data() + channel * weights.strides[2] + filter * weights.strides[3];
  }
  ArrayRef<int64_t> tapOffsets() const { return taps; }
  ArrayRef<double> normsOf(int64_t filter) const {
    return ArrayRef(norms).slice(filter * channels, channels);
  }

  const int64_t channels, count;

private:
  const StridedConstant &weights;
  ConstantBytes bytes;
  SmallVector<int64_t> taps;
  std::vector<double> norms;
};

/// One filter, with each channel's weights divided by its scale.
class ScaledFilter {
public:
  ScaledFilter(const Filters &filters, int64_t filter, ArrayRef<float> scales) {
    double squares = 0;
    for (auto [norm, scale] : llvm::zip(filters.normsOf(filter), scales)) {
      if (scale == 0)
        continue;
      largestKernel = std::max(largestKernel, norm / scale);
      squares += (norm / scale) * (norm / scale);
      ++channels;
    }
    if (largestKernel == 0)
      return;
    hasEqualKernels = squares > 0.8 * channels * largestKernel * largestKernel;

    std::array<float, tapCount> runningSums{};
    for (auto [channel, scale] : llvm::enumerate(scales)) {
      if (scale == 0)
        continue;
      const float *kernel = filters.kernel(filter, channel);
      double factor = 1 / (scale * largestKernel);
      float sumSquares = 0;
      for (int64_t tap = 0; tap < tapCount; ++tap) {
        auto weight = static_cast<float>(kernel[filters.tapOffsets()[tap]] * factor);
        ++counts[std::clamp(gradeOf(std::abs(weight)) + weightGrades, 0, weightGrades)];
        runningSums[tap] += weight;
        sumSquares += runningSums[tap] * runningSums[tap];
      }
      coherence = std::max(coherence, sumSquares / channels);
    }
  }

  /// A tile of 2 amplifies errors less.
  float gain(int64_t tile) const { return largestKernel * coherence * (tile == 2 ? 0.4 : 1); }

  /// Equal terms round alike, so that their errors add up where others would mostly cancel.
  float margin() const { return hasEqualKernels ? 4 : 1; }

  /// For each grade of spread, taking the largest spread of that grade that is sure: its least.
  SmallVector<float, 64> floors(int32_t grades) const {
    SmallVector<float, 64> best(grades), inverseRoots;
    for (int32_t grade = 0; grade < grades; ++grade)
      inverseRoots.push_back(1 / std::sqrt(leastOfGrade(grade)));
    // The moments of the weights below the threshold, each taken as the least of its grade.
    double below = counts[0], sum = 0, squares = 0;
    for (int32_t grade = 1; grade <= weightGrades; ++grade) {
      double threshold = leastOfGrade(grade - weightGrades);
      double shortfall = std::sqrt(below * threshold * threshold - 2 * threshold * sum + squares);
      for (auto [floor, inverseRoot] : llvm::zip(best, inverseRoots))
        floor = std::max<float>(floor, (threshold - shortfall * inverseRoot) * largestKernel);
      below += counts[grade];
      sum += counts[grade] * threshold;
      squares += counts[grade] * threshold * threshold;
    }
    return best;
  }

private:
  int64_t channels = 0;
  double largestKernel = 0;
  /// How far sums over the channels outgrow those of random signs, squared.
  float coherence = 1;
  bool hasEqualKernels = false;
  std::array<int64_t, weightGrades + 1> counts{};
};

} // namespace

std::optional<GuardTable> GuardTable::of(const StridedConstant &weights, int64_t tile) {
  Filters filters(weights);
  if (!filters.areFinite())
    return std::nullopt;
  GuardTable table{.scales = filters.channelScales()};
  auto cells = static_cast<float>(tapCount * filters.channels);
  int32_t grades = gradeOf(cells) + 1;
  table.rows.resize((FirstFloor + grades) * filters.count);
  llvm::parallelFor(0, filters.count, [&](size_t filter) {
    auto row = [&](int64_t number) -> float & {
      return table.rows[number * filters.count + filter];
    };
    ScaledFilter scaled(filters, filter, table.scales);
    row(Gain) = scaled.gain(tile);
    row(Demand) = scaled.margin() * demandPerError(filters.channels);
    for (auto [grade, floor] : llvm::enumerate(scaled.floors(grades)))
      row(FirstFloor + grade) = floor;
  });
  return table;
}

bool GuardTable::wouldServe(const StridedConstant &weights, int64_t tile) {
  auto isFinite = [](uint32_t bits) {
    return (bits << 1) < (std::bit_cast<uint32_t>(INFINITY) << 1);
  };
  ConstantBytes bytes(weights.value);
  if (std::ranges::count_if(bytes.as<uint32_t>(), isFinite) != weights.value.getNumElements())
    return false;

  StridedConstant sample = weights;
  int64_t spacing = llvm::divideCeil(weights.shape[3], mostSampledFilters);
  int64_t count = sample.shape[3] = llvm::divideCeil(weights.shape[3], spacing);
  sample.strides[3] *= spacing;
  std::vector<float> rows = of(sample, tile)->rows;
  // After a Relu, a quarter of the cells count. This window has the norm 1, and its patch 2.
  float spread = static_cast<float>(tapCount * weights.shape[2]) / 4;
  int64_t wellBounded = llvm::count_if(llvm::seq(count), [&](int64_t filter) {
    auto row = [&](int64_t number) { return rows[number * count + filter]; };
    float usual = 2 * row(Gain);
    return std::sqrt(spread) * row(FirstFloor + gradeOf(spread)) >=
           row(Demand) * errorScale(usual, usual / 3, 1.f / 3);
  });
  return 4 * wellBounded >= 3 * count;
}

} // namespace stairwell::kernel
