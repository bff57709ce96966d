#include "compiler_core/memory/pooling/Budget.h"

#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/memory/pooling/Lifetimes.h"
#include "compiler_core/memory/pooling/Pools.h"
#include "compiler_core/support/ir/NodeNames.h"

#include "llvm/Support/FormatVariadic.h"

#include <numeric>

using namespace mlir;

namespace stairwell::pooling {
namespace {

constexpr size_t mostNamed = 6;

/// The largest first.
SmallVector<std::pair<int64_t, Value>> buffersAtPeak(func::FuncOp function, SizeEvaluator &sizes) {
  const Lifetimes lifetimes(function);
  auto bytesOf = [&](const Lifetime &buffer) {
    return isa<krnl::GetRefOp>(buffer.definition) ? sizes.bytesOf(buffer.aliases[0]).value_or(0)
                                                  : 0;
  };
  std::vector<int64_t> alive(lifetimes.steps().size() + 1);
  for (const Lifetime &buffer : lifetimes.buffers()) {
    alive[buffer.lower] += bytesOf(buffer);
    alive[buffer.upper] -= bytesOf(buffer);
  }
  std::partial_sum(alive.begin(), alive.end(), alive.begin());
  const int peak = llvm::max_element(alive) - alive.begin();
  SmallVector<std::pair<int64_t, Value>> found;
  for (const Lifetime &buffer : lifetimes.buffers())
    if (buffer.lower <= peak && peak < buffer.upper && bytesOf(buffer) > 0)
      found.emplace_back(bytesOf(buffer), buffer.aliases[0]);
  llvm::sort(found, [](auto &a, auto &b) { return a.first > b.first; });
  return found;
}

} // namespace

LogicalResult checkBudget(func::FuncOp function, const SizeChoice &choice) {
  const std::optional<int64_t> budget = krnl::memoryBudgetOf(function);
  if (!budget || function.isExternal())
    return success();
  SizeEvaluator sizes(function, choice);
  DenseSet<Value> pools;
  int64_t bytes = 0;
  for (krnl::GetRefOp buffer : getRefsIn(function))
    if (pools.insert(buffer.getPool()).second)
      bytes += sizes.bytesOf(buffer.getPool()).value_or(0);
  if (bytes <= *budget)
    return success();

  std::string message =
      llvm::formatv("no plan fits the memory budget of {0:N} bytes: the smallest found has {1:N}",
                    *budget, bytes);
  llvm::raw_string_ostream out(message);
  for (auto [position, size] : llvm::enumerate(sizes.sizes()))
    out << (position == 0 ? " when " : ", ") << size.first << " = " << size.second;
  const auto holders = buffersAtPeak(function, sizes);
  for (auto [position, holder] : llvm::enumerate(ArrayRef(holders).take_front(mostNamed))) {
    out << (position == 0 ? ". It is held there by " : ", ");
    if (const SmallVector<StringRef> nodes = nodeNames(holder.second.getLoc()); !nodes.empty())
      out << "'" << nodes.back() << "' ";
    out << llvm::formatv("({0}, {1:N} bytes)", holder.second.getType(), holder.first);
  }
  if (holders.size() > mostNamed)
    out << " and " << holders.size() - mostNamed << " smaller tensors";
  if (!sizes.sizes().empty())
    out << ". --dim fixes a size, and bands need their rows fixed";
  return emitError(UnknownLoc::get(function.getContext()), message);
}

} // namespace stairwell::pooling
