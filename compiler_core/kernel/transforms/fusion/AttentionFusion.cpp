// A product, a softmax and a product become one formula by plain substitution. That would compute
// each score many times, so it is kept only if it is an `Attention`, which has loops of its own.

#include "compiler_core/kernel/ir/Attention.h"
#include "compiler_core/kernel/ir/FormulaBuilder.h"
#include "compiler_core/kernel/transforms/fusion/Fusion.h"
#include "compiler_core/kernel/transforms/fusion/Rules.h"
#include "compiler_core/support/ir/Reasons.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

/// Fewer would leave most lanes empty.
constexpr int64_t fewestQueries = 8;

/// The formula that `read` takes its element from, if nothing but its own reads that one.
FormulaOp privateSourceOf(ReadOp read) {
  auto source = read ? read.getTensor().getDefiningOp<FormulaOp>() : nullptr;
  bool isPrivate = source && source.getNumResults() == 1 &&
                   source->getBlock() == read->getParentOp()->getBlock() &&
                   !isKeptApart(source, read->getParentOp()) &&
                   llvm::all_of(source->getUsers(), [&](Operation *user) {
                     return isa<ReadOp>(user) && user->getBlock() == read->getBlock();
                   });
  return isPrivate ? source : nullptr;
}

class Substitution {
public:
  /// Each of `chain` reads the next.
  explicit Substitution(ArrayRef<FormulaOp> chain)
      : chain(chain), builder(fusedLocation(llvm::to_vector(llvm::reverse(chain)))) {}

  /// In no block. Null unless each reads the whole of the next, element for element.
  FormulaOp build() {
    Formula last(chain.front());
    Indices dims = builder.addDims(last);
    Value value = compute(0, last, dims);
    if (!value)
      return nullptr;
    Value result = last.op.getResult(0);
    builder.addResult(value, last.resultPlace().indices, getElementTypeOrSelf(result));
    OpBuilder nowhere(builder.getContext());
    FormulaOp joined = builder.finish(nowhere, "Attention");
    joined.getResult(0).setType(cast<RankedTensorType>(result.getType()));
    return joined;
  }

private:
  Value compute(size_t link, const Formula &formula, const Indices &dims) {
    IRMapping known;
    if (link + 1 < chain.size()) {
      Formula source(chain[link + 1]);
      const Place &place = formula.placeOf(*source.op->user_begin());
      Indices own(source.extents.size());
      for (auto [written, index] : llvm::zip(source.resultPlace().indices, place.indices)) {
        std::optional<unsigned> from = plainDim(written), to = plainDim(index);
        if (from && to && isEqualConstantIntOrValue(source.extents[*from], formula.extents[*to]) &&
            !llvm::is_contained(own, dims[*to]))
          own[*from] = dims[*to];
        else if (written != 0 || index != 0)
          return nullptr;
      }
      for (auto [index, extent] : llvm::zip(own, source.extents))
        index = index ? index : builder.addDim(extent);
      Value element = compute(link + 1, source, own);
      for (Operation *read : source.op->getUsers()) {
        if (!element || formula.placeOf(read).indices != place.indices)
          return nullptr;
        known.map(read->getResult(0), element);
      }
    }
    return builder.copy(formula.op.getYielded(), formula, dims, known).front();
  }

  ArrayRef<FormulaOp> chain;
  FormulaBuilder builder;
};

struct FuseAttention : OpRewritePattern<FormulaOp> {
  FuseAttention(MLIRContext *context, Roles roleOf) : Base(context), roleOf(roleOf) {}

  LogicalResult matchAndRewrite(FormulaOp op, PatternRewriter &rewriter) const override {
    auto dots = op.getBody().getOps<DotOp>();
    if (op.getNumResults() != 1 || !llvm::hasSingleElement(dots))
      return failure();
    FormulaOp softmax = privateSourceOf((*dots.begin()).getLeft().getDefiningOp<ReadOp>());
    if (!softmax || !llvm::hasNItems(softmax.getBody().getOps<FoldOp>(), 2))
      return failure();
    FormulaOp scores = privateSourceOf(dyn_cast<ReadOp>(softmax.getBody().front()));
    if (!scores || scores.getBody().getOps<DotOp>().empty())
      return failure();
    OwningOpRef<FormulaOp> joined = Substitution({op, softmax, scores}).build();
    if (!joined)
      return failure();

    Formula formula(*joined);
    llvm::Expected<Attention> attention = Attention::of(formula);
    if (!attention)
      return decline(softmax, fusionTopic, "its scores are stored, since {0}",
                     toString(attention.takeError()));
    if (int64_t queries = formula.pointsOf(attention->query);
        ShapedType::isStatic(queries) && queries < fewestQueries)
      return decline(softmax, fusionTopic,
                     "its scores are stored, since {0} queries would leave most lanes empty",
                     queries);
    Reasons(joined->getLoc(), fusionTopic, joined->getLabel())
        .chose("two products and their softmax are one kernel, so the scores of {0} are never "
               "stored",
               sizeInWords(scores.getResult(0).getType()));
    rewriter.insert(joined.release());
    rewriter.replaceOp(op, formula.op);
    rewriter.eraseOp(softmax);
    rewriter.eraseOp(scores);
    computeMasks(formula.op, roleOf, rewriter);
    transposeMasks(formula.op, rewriter);
    return success();
  }

  Roles roleOf;
};

} // namespace

void fuseAttention(Operation *scope, Roles roleOf) {
  RewritePatternSet patterns(scope->getContext());
  patterns.add<FuseAttention>(scope->getContext(), roleOf);
  applyInOrder(formulasIn(scope), std::move(patterns));
}

} // namespace stairwell::kernel
