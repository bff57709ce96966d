#include "compiler_core/engine/rewrites/CycleWatch.h"

#include "compiler_core/engine/rewrites/Structure.h"

using namespace mlir;

namespace stairwell {
namespace {

/// In rewrites for each op. Past the first a cycle is looked for, and past the second it is ended.
constexpr int64_t suspectRewrites = 4, endlessRewrites = 16;
/// A pass that has a limit of its own gets this many in any case.
constexpr int64_t fewestEndlessRewrites = 2000;
/// How often a pattern may come up in one round of a cycle.
constexpr int mostTurns = 6;

} // namespace

void CycleWatch::onRewrite(const Rewrite &rewrite) {
  // A conversion refuses to apply a pattern to its own result.
  if (rewrite.isOfConversion)
    return;
  if (++count >= nextCheck && ops == 0) {
    top->walk([&](Operation *) { ++ops; });
    nextCheck = std::max(nextCheck, suspectRewrites * ops);
  }
  if (round && count < nextCheck)
    return follow(rewrite);
  if (count < nextCheck || !rewrite.pattern)
    return;
  nextCheck = 2 * count;
  round = {rewrite.pattern, hashOfStructure(top, PureOps::WhereUsed), mostTurns};
}

void CycleWatch::follow(const Rewrite &rewrite) {
  if (rewrite.pattern || rewrite.name == "fold") {
    round->patterns.insert(rewrite.pattern);
    std::string step = llvm::formatv("{0} on {1}", rewrite.shortName(), rewrite.root);
    if (!llvm::is_contained(round->steps, step))
      round->steps.push_back(step);
  }
  if (rewrite.pattern != round->first)
    return;
  if (hashOfStructure(top, PureOps::WhereUsed) == round->structure) {
    llvm::sort(round->steps);
    place = rewrite.locations.front();
    finding = llvm::join(round->steps, " and ") +
              (round->steps.size() == 1 ? " undoes itself" : " undo each other") + " for ever";
    if (count >= std::max(endlessRewrites * ops, fewestEndlessRewrites)) {
      barred.insert_range(round->patterns);
      finding += llvm::formatv("; stopped after {0:N} rewrites", count).str();
    }
    round.reset();
  } else if (--round->triesLeft == 0) {
    round.reset();
  }
}

} // namespace stairwell
