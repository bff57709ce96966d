// A kernel has at most one kind of *anchor*: a product, a window, or reductions along the same
// axes. Before the anchor and beside it come elementwise formulas and movements; after it,
// *followers* that take its result element for element.
//
// 1. Each product and window grows forward over its followers, then each reduction does. A kernel
//    may pass through several values on its way (GELU reads its input twice), but it ends at the
//    last point where one value alone left it. So it can stand where its last follower stood, and
//    no cycle can arise.
// 2. From the end backwards, each formula without an anchor moves into the one kernel that reads
//    it, unless it would then be computed more than once for an element.

#include "compiler_core/kernel/transforms/Fusion.h"

#include "compiler_core/kernel/ir/FormulaBuilder.h"
#include "compiler_core/kernel/ir/Product.h"
#include "compiler_core/kernel/ir/Schedule.h"
#include "compiler_core/support/ir/Reasons.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

#include <deque>
#include <set>

using namespace mlir;

namespace stairwell::kernel {
namespace {

constexpr StringLiteral topic = "fusion";
/// Larger kernels run out of registers, and are shared less.
constexpr unsigned mostScalarOps = 128;

/// A sentence that says why two formulas stay apart. Null if nothing speaks against joining them.
using Obstacle = const char *;

enum class Anchor { None, Product, Window, Reduction, Transform };

Anchor anchorOf(const Formula &formula) {
  if (formula.winograd)
    return isa<WinogradOutputOp>(formula.winograd) ? Anchor::Product : Anchor::Transform;
  if (formula.folds.empty())
    return Anchor::None;
  if (llvm::any_of(formula.folds, llvm::IsaPred<DotOp>))
    return Anchor::Product;
  auto slides = [&](AffineExpr index) {
    auto isIn = [&](unsigned dim) { return index.isFunctionOfDim(dim); };
    return llvm::any_of(formula.inner, isIn) && llvm::any_of(formula.outer, isIn);
  };
  bool isWindow =
      llvm::any_of(formula.folds, [](Operation *fold) { return bool(Range::of(fold)->where); }) ||
      llvm::any_of(formula.allPlaces(),
                   [&](const Place *place) { return llvm::any_of(place->indices, slides); });
  return isWindow ? Anchor::Window : Anchor::Reduction;
}

/// It counts no further than the limit.
unsigned scalarOpsIn(FormulaOp formula) {
  return llvm::hasNItemsOrMore(formula.getBody(), mostScalarOps)
             ? mostScalarOps
             : formula.getBody().getOperations().size() - 1;
}

Location fusedLocation(ArrayRef<FormulaOp> formulas) {
  return FusedLoc::get(formulas.front()->getContext(),
                       llvm::map_to_vector(formulas, [](FormulaOp own) { return own.getLoc(); }));
}

/// A choice of loops was made for another body, but tiles and packed weights still hold.
void keepAnchorsSchedule(FormulaOp formula, ScheduleAttr before) {
  formula.removeScheduleAttr();
  if (before && before.getAlgorithm() != Algorithm::Loops &&
      before.getAlgorithm() != Algorithm::Transpose &&
      !llvm::errorToBool(Schedule::of(before).checkFor(Formula(formula))))
    formula.setScheduleAttr(before);
}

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
    if ((size += scalarOpsIn(op)) > mostScalarOps)
      return "the kernel would have too many ops";
    Member &follower = members.emplace_back(op);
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
    Anchor own = anchorOf(formula);
    if (own != Anchor::None && (own != Anchor::Reduction || kind != Anchor::Reduction))
      return "its reader has a product, a window or a reduction of its own";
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

LogicalResult fuseFollowers(FormulaOp anchor, ArrayRef<Anchor> kinds, PatternRewriter &rewriter) {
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
    for (Operation *user : op->getUsers())
      waiting.insert(anchor->getBlock()->findAncestorOpInBlock(*user));
    if (waiting.empty())
      break;
    op = waiting.extract(waiting.begin()).value();
    obstacle = growth.add(op);
  }
  if (obstacle)
    (void)decline(anchor, topic, "it takes in {0} of the formulas after it: {1}",
                  lastSingleExit - 1, obstacle);
  if (lastSingleExit == 1)
    return failure();
  growth.join(lastSingleExit, rewriter);
  return success();
}

struct FuseEpilogue : OpRewritePattern<FormulaOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(FormulaOp op, PatternRewriter &rewriter) const override {
    return fuseFollowers(op, {Anchor::Product, Anchor::Window}, rewriter);
  }
};

struct FuseAfterReduction : OpRewritePattern<FormulaOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(FormulaOp op, PatternRewriter &rewriter) const override {
    return fuseFollowers(op, Anchor::Reduction, rewriter);
  }
};

/// A product reads along its left operand's last axis many times, so that axis must be dense or
/// short; and its padding must stay at the edges of a tensor.
Obstacle obstacleToProduct(const Formula &producer, ReadOp read, const Formula &reader) {
  constexpr int64_t shortAxis = 16;
  auto product = llvm::expectedToOptional(Product::of(reader));
  if (!product || read != product->left || read == product->right)
    return "a product packs it first";
  ReadOp source = onlyReadOf(producer.op);
  if (!source)
    return "a product would compute it again for each tile of columns";
  const Place &from = producer.placeOf(source), &to = producer.resultPlace();
  std::optional<unsigned> last = to.indices.empty() ? std::nullopt : plainDim(to.indices.back());
  if (last && from.uses(*last) && !from.indices.back().isFunctionOfDim(*last) &&
      getConstantIntValue(to.sizes.back()).value_or(shortAxis) >= shortAxis)
    return "a product would read it across its rows";
  for (unsigned axis : product->paddedAxes) {
    const AffineExpr *same = llvm::find(from.indices, to.indices[axis]);
    if (!plainDim(to.indices[axis]) || same == from.indices.end() ||
        !isEqualConstantIntOrValue(from.sizes[same - from.indices.begin()],
                                   reader.placeOf(read).sizes[axis]))
      return "a convolution pads it first";
  }
  return nullptr;
}

Obstacle obstacleToInlining(const Formula &producer, ArrayRef<ReadOp> reads,
                            const Formula &reader) {
  const Place &place = reader.placeOf(reads.front());
  if (llvm::any_of(reads,
                   [&](ReadOp read) { return reader.placeOf(read).indices != place.indices; }))
    return "its reader takes several of its elements at once";
  auto isFolded = [&](unsigned dim) { return place.uses(dim); };
  Anchor anchor = anchorOf(reader);
  if (anchor == Anchor::Product && llvm::any_of(reader.inner, isFolded))
    return obstacleToProduct(producer, reads.front(), reader);
  if (anchor == Anchor::Window && llvm::any_of(reader.inner, isFolded))
    return "each window that holds an element would compute it again";
  auto movesOn = [&](unsigned dim) {
    return isOneInteger(reader.extents[dim]) ||
           (place.uses(dim) && llvm::all_of(place.indices, [&](AffineExpr index) {
              return strideOf(index, dim).has_value();
            }));
  };
  bool isReadOnce = llvm::all_of(reader.outer, movesOn) &&
                    (llvm::none_of(reader.inner, isFolded) || llvm::all_of(reader.inner, movesOn));
  return isReadOnce ? nullptr : "it is broadcast, so each element would be computed again";
}

struct FuseProducer : OpRewritePattern<FormulaOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(FormulaOp op, PatternRewriter &rewriter) const override {
    if (op.getNumResults() != 1 || op->use_empty())
      return failure();
    Formula producer(op);
    if (anchorOf(producer) != Anchor::None ||
        llvm::any_of(producer.resultPlace().indices,
                     [](AffineExpr index) { return !plainDim(index) && index != 0; }))
      return failure();

    SmallVector<ReadOp> reads;
    for (Operation *user : op->getUsers()) {
      if (!isa<ReadOp>(user) || user->getParentOp()->getBlock() != op->getBlock())
        return decline(op, topic, "its result is needed in memory");
      if (reads.emplace_back(cast<ReadOp>(user))->getBlock() != reads.front()->getBlock())
        return decline(op, topic, "several kernels read its result");
    }
    auto into = cast<FormulaOp>(reads.front()->getParentOp());
    if (scalarOpsIn(op) + scalarOpsIn(into) > mostScalarOps)
      return decline(op, topic, "with its reader, it would have more than {0} ops", mostScalarOps);
    llvm::sort(reads, [](ReadOp a, ReadOp b) { return a->isBeforeInBlock(b); });
    Formula reader(into);
    if (Obstacle obstacle = obstacleToInlining(producer, reads, reader))
      return decline(op, topic, "{0}", obstacle);

    Indices dims(op.getNumDims(), rewriter.getAffineConstantExpr(0));
    for (auto [own, given] :
         llvm::zip(producer.resultPlace().indices, reader.placeOf(reads.front()).indices))
      if (std::optional<unsigned> dim = plainDim(own))
        dims[*dim] = given;
    rewriter.modifyOpInPlace(into, [&] {
      BodyBuilder builder(reads.front());
      builder.symbols = reader.symbols;
      Value scalar = builder.copy(op.getYielded(), producer, dims).front();
      for (ReadOp read : reads)
        rewriter.replaceOp(read, scalar);
      into->setLoc(fusedLocation({op, into}));
      into.setLabel(joinLabels({op.getLabel(), into.getLabel()}));
      keepAnchorsSchedule(into, into.getScheduleAttr());
    });
    rewriter.eraseOp(op);
    return success();
  }
};

template <typename Pattern>
RewritePatternSet only(MLIRContext *context) {
  RewritePatternSet patterns(context);
  patterns.add<Pattern>(context);
  return patterns;
}

} // namespace

SmallVector<FormulaOp> formulasIn(Operation *scope) {
  SmallVector<FormulaOp> formulas;
  scope->walk<WalkOrder::PreOrder>([&](FormulaOp formula) {
    formulas.push_back(formula);
    return WalkResult::skip();
  });
  return formulas;
}

void applyInOrder(ArrayRef<FormulaOp> formulas, RewritePatternSet patterns) {
  // The driver takes its work from the end of the list. It has no limit of rewrites, so it ends
  // well.
  (void)applyOpPatternsGreedily(llvm::to_vector_of<Operation *>(llvm::reverse(formulas)),
                                std::move(patterns),
                                GreedyRewriteConfig()
                                    .setStrictness(GreedyRewriteStrictness::ExistingOps)
                                    .enableFolding(false));
}

void fuseKernels(Operation *scope) {
  applyInOrder(formulasIn(scope), only<FuseEpilogue>(scope->getContext()));
  applyInOrder(formulasIn(scope), only<FuseAfterReduction>(scope->getContext()));
  fuseProducers(formulasIn(scope));
}

void fuseProducers(ArrayRef<FormulaOp> producers) {
  if (!producers.empty())
    applyInOrder(llvm::to_vector(llvm::reverse(producers)),
                 only<FuseProducer>(producers.front()->getContext()));
}

} // namespace stairwell::kernel
