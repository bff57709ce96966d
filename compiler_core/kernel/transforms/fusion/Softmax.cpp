#include "compiler_core/kernel/transforms/fusion/Rules.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

template <typename Op>
Value through(Value value) {
  auto op = value.getDefiningOp<Op>();
  return op ? op.getIn() : value;
}

/// Whether it is exp(x - max) over the sum of the same. That sum is at least 1.
bool normalizes(arith::DivFOp quotient) {
  auto power = quotient.getLhs().getDefiningOp<math::ExpOp>();
  auto lowered = power ? power.getOperand().getDefiningOp<arith::SubFOp>() : nullptr;
  auto highest = lowered ? lowered.getRhs().getDefiningOp<FoldOp>() : nullptr;
  auto sum = through<arith::TruncFOp>(quotient.getRhs()).getDefiningOp<FoldOp>();
  return highest && sum && highest.getKind() == arith::AtomicRMWKind::maximumf &&
         sum.getKind() == arith::AtomicRMWKind::addf && sum.getTerms().size() == 1 &&
         through<arith::ExtFOp>(sum.getTerms().front()) == power;
}

struct ScaleSoftmaxByReciprocal : OpRewritePattern<FormulaOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(FormulaOp op, PatternRewriter &rewriter) const override {
    auto quotients = llvm::filter_to_vector(op.getBody().getOps<arith::DivFOp>(), normalizes);
    for (arith::DivFOp quotient : quotients) {
      ImplicitLocOpBuilder builder(quotient.getLoc(), quotient, rewriter.getListener());
      Value one = arith::ConstantOp::create(builder, builder.getOneAttr(quotient.getType()));
      Value scale = arith::DivFOp::create(builder, one, quotient.getRhs());
      rewriter.replaceOp(quotient, arith::MulFOp::create(builder, quotient.getLhs(), scale));
    }
    return success(!quotients.empty());
  }
};

} // namespace

void scaleSoftmaxByReciprocal(Operation *scope) {
  RewritePatternSet patterns(scope->getContext());
  patterns.add<ScaleSoftmaxByReciprocal>(scope->getContext());
  applyInOrder(formulasIn(scope), std::move(patterns));
}

} // namespace stairwell::kernel
