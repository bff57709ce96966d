#include "compiler_core/kernel/ir/FormulaBuilder.h"
#include "compiler_core/kernel/transforms/fusion/Rules.h"
#include "compiler_core/support/ir/ElementTypes.h"
#include "compiler_core/support/ir/Reasons.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

constexpr int64_t fewestRowsInBlock = 128, fewestColumns = 256;

/// The term of a formula's one fold, if that widens it to sum down the columns of a wide array.
Value narrowTermOf(const Formula &formula) {
  auto fold = formula.folds.size() == 1 ? dyn_cast<FoldOp>(formula.folds.front()) : nullptr;
  if (!fold || fold.getKind() != arith::AtomicRMWKind::addf || fold.getWhere() ||
      fold->getNumResults() != 1 || formula.op.getNumResults() != 1 || formula.inner.size() != 1 ||
      formula.op.getScheduleAttr() || !formula.innerDimsOf(0).empty() ||
      !formula.op.getBody().getOps<CountOp>().empty() ||
      ShapedType::isDynamic(formula.pointsOf(formula.inner)))
    return {};
  auto goesDown = [&](Value part) {
    auto read = part.getDefiningOp<ReadOp>();
    const Place *place = read ? &formula.placeOf(read) : nullptr;
    return place && place->indices.size() > 1 &&
           plainDim(place->indices.end()[-2]) == formula.inner.front() &&
           plainDim(place->indices.back()) && constantOf(place->sizes.back()) >= fewestColumns;
  };
  auto widening = fold.getTerms().front().getDefiningOp<arith::ExtFOp>();
  return widening && widening.getIn().getType().isF32() &&
                 llvm::any_of(formula.partsOf(widening.getIn(), /*entersGuards=*/true), goesDown)
             ? widening.getIn()
             : nullptr;
}

struct SumColumnsInBlocks : OpRewritePattern<FormulaOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(FormulaOp op, PatternRewriter &rewriter) const override {
    const Formula formula(op);
    Value term = narrowTermOf(formula);
    if (!term)
      return failure();
    const unsigned row = formula.inner.front();
    const int64_t rows = formula.pointsOf(row);
    int64_t block = std::min(longestNarrowSum, rows / 2);
    while (block >= fewestRowsInBlock && rows % block != 0)
      --block;
    if (block < fewestRowsInBlock)
      return failure();
    auto addDims = [&](FormulaBuilder &builder, int64_t terms) {
      Indices dims;
      for (auto [dim, extent] : llvm::enumerate(formula.extents))
        dims.push_back(builder.addDim(dim == row ? builder.getIndexAttr(terms) : extent));
      return dims;
    };
    auto sum = [&](FormulaBuilder &builder, Value each, AffineExpr over) -> Value {
      return FoldOp::create(builder, each.getType(), arith::AtomicRMWKind::addf, each,
                            builder.dimensions(over), Value())
          ->getResult(0);
    };
    auto placeOfBlock = [&](AffineExpr number, const Indices &dims) {
      Indices at{number};
      for (unsigned dim : formula.outer)
        at.push_back(dims[dim]);
      return at;
    };

    FormulaBuilder first(op.getLoc());
    const AffineExpr number = first.addDim(first.getIndexAttr(rows / block));
    Indices dims = addDims(first, block);
    const AffineExpr inBlock = std::exchange(dims[row], number * block + dims[row]);
    first.addResult(sum(first, first.copy(term, formula, dims).front(), inBlock),
                    placeOfBlock(number, dims));
    FormulaOp blocks = first.finish(rewriter, "SumBlocks");

    FormulaBuilder second(op.getLoc());
    dims = addDims(second, rows / block);
    Value total = formula.folds.front()->getResult(0),
          partial =
              second.read(blocks.getResult(0), {placeOfBlock(dims[row], dims), sizesOf(blocks)});
    IRMapping known;
    known.map(total,
              sum(second, arith::ExtFOp::create(second, total.getType(), partial), dims[row]));
    second.addResult(second.copy(op.getYielded(), formula, dims, known).front(),
                     second.translate(formula.resultPlace(), formula, dims).indices,
                     getElementTypeOrSelf(op.getResult(0)));
    Reasons(op.getLoc(), fusionTopic, op.getLabel())
        .chose("blocks of {0} rows are summed in f32 first, since a row of totals in f64 is slow "
               "to load and store",
               block);
    FormulaOp whole = second.finish(rewriter, op.getLabel());
    whole.getResult(0).setType(cast<RankedTensorType>(op.getResult(0).getType()));
    rewriter.replaceOp(op, whole);
    return success();
  }
};

} // namespace

void sumColumnsInBlocks(Operation *scope) {
  RewritePatternSet patterns(scope->getContext());
  patterns.add<SumColumnsInBlocks>(scope->getContext());
  applyInOrder(formulasIn(scope), std::move(patterns));
}

} // namespace stairwell::kernel
