#include "compiler_core/kernel/ir/FormulaBuilder.h"
#include "compiler_core/kernel/transforms/fusion/Fusion.h"
#include "compiler_core/kernel/transforms/fusion/Rules.h"
#include "compiler_core/support/ir/Reasons.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/TypeUtilities.h"

#include <deque>
#include <set>

using namespace mlir;

namespace stairwell::kernel {
namespace {

/// An anchor's formula, and the followers that it could take in.
class Growth {
public:
  explicit Growth(FormulaOp anchor) : size(scalarOpsIn(anchor)) {
    const Formula &first = members.emplace_back(anchor).formula;
    for (unsigned dim : llvm::seq(anchor.getNumDims()))
      members.back().dims.push_back(getAffineDimExpr(dim, anchor.getContext()));
    places[anchor.getResult(0)] = first.resultPlace().indices;
    kind = anchorOf(first);
  }

  Obstacle add(Operation *user) {
    auto op = dyn_cast<FormulaOp>(user);
    if (!op || op.getNumResults() != 1)
      return "what reads its result is not a formula of one result";
    for (ReadOp read : op.getBody().getOps<ReadOp>())
      if (places.contains(read.getTensor()) && isKeptApart(read.getTensor().getDefiningOp(), op))
        return forbidden;
    if ((size += scalarOpsIn(op)) > mostScalarOps)
      return tooManyOps;
    if (llvm::any_of(op.getBody().getOps<GatherOp>(),
                     [&](GatherOp gather) { return places.contains(gather.getTensor()); }))
      return "its reader gathers from its result";
    Member &follower = members.emplace_back(op);
    if (Anchor own = anchorOf(follower.formula);
        own != Anchor::None && (own != Anchor::Reduction || kind != Anchor::Reduction))
      return own == Anchor::Reduction ? "its reader has a reduction of its own"
             : own == Anchor::Window  ? "its reader has a window of its own"
                                      : "its reader has a product of its own";
    follower.dims.resize(op.getNumDims());
    for (auto check : {&Growth::alignReads, &Growth::alignOtherDims, &Growth::placeResult})
      if (Obstacle obstacle = (this->*check)(follower))
        return obstacle;
    return nullptr;
  }

  /// Makes one formula of the first `count` members.
  void join(size_t count, PatternRewriter &rewriter) {
    auto ops =
        llvm::map_to_vector(llvm::seq(count), [&](size_t at) { return members[at].formula.op; });
    FormulaBuilder builder(fusedLocation(ops));
    builder.addDims(anchor());
    DenseMap<Value, Value> scalars;
    for (const Member &member : llvm::make_range(members.begin(), members.begin() + count)) {
      FormulaOp op = member.formula.op;
      IRMapping known;
      for (ReadOp read : op.getBody().getOps<ReadOp>())
        if (Value scalar = scalars.lookup(read.getTensor()))
          known.map(read.getResult(), scalar);
      scalars[op.getResult(0)] =
          builder.copy(op.getYielded(), member.formula, member.dims, known)[0];
    }
    Value result = ops.back().getResult(0);
    builder.addResult(scalars[result], places[result], getElementTypeOrSelf(result));
    rewriter.setInsertionPoint(ops.back());
    FormulaOp joined = builder.finish(
        rewriter, joinLabels(llvm::map_to_vector(ops, [](FormulaOp op) { return op.getLabel(); })));
    joined.getResult(0).setType(cast<RankedTensorType>(result.getType()));
    keepAnchorsSchedule(joined, ops.front().getScheduleAttr());
    if (Reasons why{joined.getLoc(), fusionTopic, joined.getLabel()})
      why.chose("{0} formulas are one kernel, so the first one's result of {1} is never stored",
                ops.size(), sizeInWords(ops.front().getResult(0).getType()));
    rewriter.replaceOp(ops.pop_back_val(), joined);
    for (FormulaOp op : llvm::reverse(ops))
      rewriter.eraseOp(op);
  }

  Anchor kind;

private:
  struct Member {
    explicit Member(FormulaOp op) : formula(op) {}

    Formula formula;
    /// What each of its dimensions is, in those of the anchor.
    Indices dims;
  };

  const Formula &anchor() const { return members.front().formula; }

  Obstacle alignReads(Member &follower) {
    const Formula &formula = follower.formula;
    for (ReadOp read : formula.op.getBody().getOps<ReadOp>()) {
      auto written = places.find(read.getTensor());
      if (written == places.end())
        continue;
      const Place &place = formula.placeOf(read);
      for (auto [index, size, meant] : llvm::zip(place.indices, place.sizes, written->second)) {
        if (index == 0 && isOneInteger(size))
          continue;
        std::optional<unsigned> dim = plainDim(index);
        if (!dim || !isEqualConstantIntOrValue(size, formula.extents[*dim]) ||
            (follower.dims[*dim] && follower.dims[*dim] != meant))
          return "its reader does not take its result element for element";
        follower.dims[*dim] = meant;
      }
    }
    return nullptr;
  }

  /// After a reduction, they can be the dimensions that it was over.
  Obstacle alignOtherDims(Member &follower) {
    const Formula &formula = follower.formula;
    auto open = llvm::filter_to_vector(llvm::seq<unsigned>(follower.dims.size()),
                                       [&](unsigned dim) { return !follower.dims[dim]; });
    auto isAsLong = [&](unsigned dim, unsigned folded) {
      return isEqualConstantIntOrValue(formula.extents[dim], anchor().extents[folded]);
    };
    if (!open.empty() &&
        (kind != Anchor::Reduction || !std::ranges::equal(open, anchor().inner, isAsLong)))
      return "its reader broadcasts its result";
    for (auto [dim, folded] : llvm::zip(open, anchor().inner))
      follower.dims[dim] = members.front().dims[folded];
    if (llvm::SmallDenseSet<AffineExpr>(llvm::from_range, follower.dims).size() !=
        follower.dims.size())
      return "its reader broadcasts its result";
    auto isSame = [&](unsigned dim, unsigned folded) {
      return plainDim(follower.dims[dim]) == folded;
    };
    for (Operation *fold : formula.folds)
      if (!std::ranges::equal(Range::of(fold)->dims, anchor().inner, isSame))
        return "its reader reduces along other axes";
    return nullptr;
  }

  Obstacle placeResult(Member &follower) {
    Indices indices;
    Dims order;
    for (AffineExpr index : follower.formula.resultPlace().indices) {
      if (!plainDim(index) && index != 0)
        return "its reader writes several dimensions as one axis";
      if (std::optional<unsigned> dim =
              plainDim(indices.emplace_back(index.replaceDims(follower.dims))))
        order.push_back(*dim);
    }
    // Vectors run along the last axis, so it must stay last.
    const Place &own = anchor().resultPlace();
    bool keepsLayout =
        kind == Anchor::Reduction
            ? llvm::is_sorted(order)
            : own.indices.empty() ||
                  (!indices.empty() && (indices.back() == own.indices.back() ||
                                        (indices.back() == 0 && isOneInteger(own.sizes.back()))));
    places[follower.formula.op.getResult(0)] = indices;
    return keepsLayout ? nullptr : "its reader would write it across the direction of its vectors";
  }

  std::deque<Member> members;
  /// Where each member's result is written, in the anchor's dimensions.
  DenseMap<Value, Indices> places;
  unsigned size;
};

LogicalResult grow(FormulaOp anchor, ArrayRef<Anchor> kinds, PatternRewriter &rewriter) {
  auto isAnchor = [](Operation &op) { return isa<FoldOp, DotOp, WinogradOutputOp>(op); };
  if (anchor.getNumResults() != 1 || llvm::none_of(anchor.getBody(), isAnchor))
    return failure();
  Growth growth(anchor);
  if (!llvm::is_contained(kinds, growth.kind))
    return failure();

  auto isEarlier = [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); };
  std::set<Operation *, decltype(isEarlier)> waiting(isEarlier);
  size_t lastSingleExit = 0;
  Obstacle obstacle = nullptr;
  for (auto [op, count] = std::pair<Operation *, size_t>(anchor, 1); !obstacle; ++count) {
    if (waiting.empty())
      lastSingleExit = count;
    for (Operation *user : op->getUsers()) {
      Operation *here = anchor->getBlock()->findAncestorOpInBlock(*user);
      waiting.insert(here ? here : anchor->getBlock()->getTerminator());
    }
    if (waiting.empty())
      break;
    op = waiting.extract(waiting.begin()).value();
    obstacle = growth.add(op);
  }
  if (lastSingleExit == 1)
    return failure();
  growth.join(lastSingleExit, rewriter);
  return success();
}

struct FuseEpilogue : OpRewritePattern<FormulaOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(FormulaOp op, PatternRewriter &rewriter) const override {
    return grow(op, {Anchor::Product, Anchor::Window}, rewriter);
  }
};

struct FuseAfterReduction : OpRewritePattern<FormulaOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(FormulaOp op, PatternRewriter &rewriter) const override {
    return grow(op, Anchor::Reduction, rewriter);
  }
};

template <typename Pattern>
void offerAll(Operation *scope) {
  RewritePatternSet patterns(scope->getContext());
  patterns.add<Pattern>(scope->getContext());
  applyInOrder(formulasIn(scope), std::move(patterns));
}

} // namespace

void fuseFollowers(Operation *scope) {
  offerAll<FuseEpilogue>(scope);
  offerAll<FuseAfterReduction>(scope);
}

Obstacle obstacleToFollowing(FormulaOp anchor, FormulaOp reader) {
  if (Obstacle obstacle = Growth(anchor).add(reader))
    return obstacle;
  return "something else needs its result too, and a kernel stores only its last value";
}

} // namespace stairwell::kernel
