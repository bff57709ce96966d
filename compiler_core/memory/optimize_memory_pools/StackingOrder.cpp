#include "compiler_core/memory/optimize_memory_pools/StackingOrder.h"

#include "compiler_core/memory/pooling/Skyline.h"

using namespace mlir;

namespace stairwell::pooling {
namespace {

using Sample = std::vector<memory::Buffer>;
using Order = SmallVector<size_t>;

struct PlainNumbers {
  static int64_t max(int64_t a, int64_t b) { return std::max(a, b); }
  static int64_t add(int64_t a, int64_t b) { return a + b; }
};

Sample sampleAt(func::FuncOp function, ArrayRef<Slot> slots, const SizeChoice &choice) {
  SizeEvaluator evaluator(function, choice);
  Sample sample;
  for (Slot slot : slots) {
    // A buffer that is empty at these sizes still needs its place in the order.
    const int64_t bytes = std::max<int64_t>(evaluator.bytesOf(slot.buffer).value_or(1), 1);
    sample.push_back(
        {slot.lower, slot.upper, static_cast<int64_t>(llvm::alignTo(bytes, poolAlignment))});
  }
  return sample;
}

Order orderFor(const Sample &sample, const memory::PlacementOptions &options) {
  const std::vector<int64_t> offsets = memory::place(sample, options).offsets;
  Order order = llvm::to_vector(llvm::seq(sample.size()));
  std::ranges::sort(order, {}, [&](size_t i) { return std::pair(offsets[i], i); });
  return order;
}

double ratioToBound(const Order &order, const Sample &sample) {
  PlainNumbers rule;
  Skyline<int64_t> skyline(0);
  for (size_t i : order)
    skyline.stack(sample[i].lower, sample[i].upper, sample[i].size, rule);
  return static_cast<double>(skyline.top(rule)) / static_cast<double>(memory::lowerBound(sample));
}

Order bestOrder(ArrayRef<Sample> samples, const memory::PlacementOptions &options) {
  constexpr double weightOfTypical = 10;
  Order best;
  double leastWaste = INFINITY;
  for (const Sample &planned : samples) {
    const Order order = orderFor(planned, options);
    double waste = 0;
    for (auto [position, sample] : llvm::enumerate(samples))
      waste += (ratioToBound(order, sample) - 1) * (position == 0 ? weightOfTypical : 1);
    if (waste < leastWaste) {
      leastWaste = waste;
      best = order;
    }
    if (waste == 0)
      break;
  }
  return best;
}

} // namespace

void sortBottomUp(func::FuncOp function, SmallVectorImpl<Slot> &slots,
                  memory::PlacementOptions options, const SizeChoice &typical) {
  options.alignment = poolAlignment;
  SmallVector<Sample> samples = {sampleAt(function, slots, typical)};
  if (llvm::any_of(slots, [](Slot slot) { return !slot.buffer.getType().hasStaticShape(); })) {
    for (auto [leading, inner] : {std::pair{1, 32}, {8, 96}, {1, 224}, {1, 512}})
      samples.push_back(sampleAt(function, slots, {.leading = leading, .inner = inner}));
    options.budget /= 2 * std::ssize(samples);
  }
  const SmallVector<Slot> unsorted(slots.begin(), slots.end());
  for (auto [slot, position] : llvm::zip_equal(slots, bestOrder(samples, options)))
    slot = unsorted[position];
}

} // namespace stairwell::pooling
