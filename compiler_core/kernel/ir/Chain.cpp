#include "compiler_core/kernel/ir/Chain.h"

#include "compiler_core/support/errors/Files.h"

#include <numeric>

using namespace mlir;

namespace stairwell::kernel {
namespace {

/// Far beyond any real network's strides and windows, and too small for products to overflow.
constexpr int64_t mostRows = 1 << 20;

Chain::Pace reduced(int64_t rows, int64_t per) {
  const int64_t common = std::max<int64_t>(std::gcd(rows, per), 1);
  return {rows / common, per / common};
}

} // namespace

std::optional<Chain::Member> Chain::fit(Operation *op, const Banding &banding) const {
  std::optional<Pace> pace;
  int64_t lead = INT32_MIN;
  SmallVector<int64_t, 2> firsts;
  for (auto [result, axis] : llvm::zip(op->getResults(), banding.axes)) {
    int64_t &first = firsts.emplace_back(INT32_MAX);
    for (const Demand &demand : demands.lookup(result)) {
      if (demand.axis != axis || pace.value_or(demand.pace) != demand.pace)
        return std::nullopt;
      pace = demand.pace;
      first = std::min(first, demand.first);
      lead = std::max(lead, demand.end);
    }
  }
  // One that the chain does not read goes in step with the last.
  if (!pace && !members.empty() && banding.extent != members.back().banding.extent)
    return std::nullopt;
  Member member{op, banding, pace.value_or(Pace()),
                pace ? llvm::divideCeilSigned(lead, banding.unit) * banding.unit : 0};
  for (int64_t first : firsts)
    member.halos.push_back(std::max<int64_t>(member.lead - first, 0));
  auto isModest = [](const Banding::Reach &reach) {
    return std::max({reach.step, std::abs(reach.before), std::abs(reach.after)}) <= mostRows;
  };
  if (std::max({member.pace.rows, member.pace.per, std::abs(member.lead), grain}) > mostRows ||
      !llvm::all_of(banding.reaches, isModest))
    return std::nullopt;
  return member;
}

bool Chain::prepend(Operation *op, ArrayRef<Banding> choices) {
  for (const Banding &banding : choices) {
    std::optional<Member> member = fit(op, banding);
    if (!member)
      continue;
    const Pace units = reduced(member->pace.rows, member->pace.per * banding.unit);
    grain = std::lcm(grain, units.per);
    for (const Banding::Reach &reach : banding.reaches) {
      const int64_t start = member->lead / banding.unit * reach.step;
      demands[reach.tensor].push_back({reach.axis, reduced(units.rows * reach.step, units.per),
                                       start + reach.before, start + reach.after});
    }
    if (soleWriterOf(op->getResult(0)))
      for (const Member &later : members)
        if (later.op == *op->user_begin() && isa<AssembleOp>(later.op))
          member->join = &later;
    members.push_front(std::move(*member));
    return true;
  }
  return false;
}

std::pair<int64_t, int64_t> Chain::roundsAt(int64_t band) const {
  int64_t first = 0, end = 0;
  for (const Member &member : members) {
    const int64_t rows = member.rowsAt(band);
    first = std::min(first, llvm::divideFloorSigned(-member.lead, rows));
    end = std::max(end, llvm::divideCeilSigned(member.banding.extent - member.lead, rows));
  }
  return {first, end};
}

llvm::Expected<Chain> Chain::of(BandsOp op) {
  Chain chain;
  for (Operation &member : llvm::reverse(op.getBody()->without_terminator())) {
    if (isRowView(&member))
      continue;
    auto formula = dyn_cast<FormulaOp>(member);
    SmallVector<Banding, 0> choices =
        formula ? Banding::allOf(Formula(formula)) : Banding::allOf(cast<AssembleOp>(member));
    if (chain.members.empty())
      llvm::erase_if(choices, [&](const Banding &own) { return own.dim != op.getDim(); });
    if (!chain.prepend(&member, choices))
      return badInput(chain.members.empty()
                          ? "\"{0}\" has no such dimension that its schedule can take in parts"
                          : "\"{0}\" cannot give its readers a few rows at a time",
                      formula ? formula.getLabel() : StringRef(AssembleOp::getOperationName()));
  }
  if (op.getRows() % chain.grain != 0)
    return badInput("its rows must be a multiple of {0}", chain.grain);
  return chain;
}

} // namespace stairwell::kernel
