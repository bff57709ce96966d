#include "compiler_core/memory/optimize_memory_pools/StackingOrder.h"

#include "compiler_core/memory/pooling/Skyline.h"

using namespace mlir;

namespace stairwell::pooling {
namespace {

using Sample = std::vector<memory::Buffer>;
using Order = SmallVector<size_t>;

/// Each costs some arithmetic at the start of a run.
constexpr size_t mostOrders = 4;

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

/// Each further order is made for the sample at which the earlier ones waste most.
std::vector<Order> coveringOrders(ArrayRef<Sample> samples,
                                  const memory::PlacementOptions &options) {
  constexpr double closeEnough = 1.02;
  std::vector<Order> orders;
  std::vector<double> ratios(samples.size(), INFINITY);
  for (size_t worst = 0, tries = 0; ratios[worst] > closeEnough && tries < mostOrders; ++tries) {
    const Order order = orderFor(samples[worst], options);
    if (ratioToBound(order, samples[worst]) < ratios[worst])
      orders.push_back(order);
    for (auto [ratio, sample] : llvm::zip(ratios, samples))
      ratio = std::min(ratio, ratioToBound(order, sample));
    // No order does better there.
    ratios[worst] = 1;
    worst = llvm::max_element(ratios) - ratios.begin();
  }
  return orders;
}

} // namespace

std::vector<Stacking> stackingOrders(func::FuncOp function, ArrayRef<Slot> slots,
                                     memory::PlacementOptions options, const SizeChoice &typical) {
  options.alignment = poolAlignment;
  SmallVector<Sample> samples = {sampleAt(function, slots, typical)};
  if (llvm::any_of(slots, [](Slot slot) { return !slot.buffer.getType().hasStaticShape(); })) {
    for (int inner : {1, 4, 8, 16, 24, 32, 48, 64, 96, 160, 224, 384, 512})
      samples.push_back(sampleAt(function, slots, {.inner = inner}));
    for (int inner : {8, 32, 96})
      samples.push_back(sampleAt(function, slots, {.leading = 8, .inner = inner}));
    options.budget /= 2 * mostOrders;
  }
  std::vector<Stacking> stackings;
  for (const Order &order : coveringOrders(samples, options))
    stackings.push_back(llvm::map_to_vector(order, [&](size_t slot) { return slots[slot]; }));
  return stackings;
}

} // namespace stairwell::pooling
