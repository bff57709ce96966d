#include "compiler_core/kernel/transforms/fusion/Fusion.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

/// What `widening` would give back if nothing had been rounded; or null.
Value unrounded(arith::ExtFOp widening) {
  auto rounding = widening.getIn().getDefiningOp<arith::TruncFOp>();
  bool isOptional = rounding && rounding.getFastmath() == arith::FastMathFlags::contract;
  return isOptional && rounding.getIn().getType() == widening.getType() ? rounding.getIn()
                                                                        : nullptr;
}

struct KeepWideBetweenOps : OpRewritePattern<FormulaOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(FormulaOp op, PatternRewriter &rewriter) const override {
    bool changed = false;
    for (auto widening : llvm::make_early_inc_range(op.getBody().getOps<arith::ExtFOp>())) {
      Value wide = unrounded(widening);
      if (!wide)
        continue;
      Operation *rounding = widening.getIn().getDefiningOp();
      rewriter.replaceOp(widening, wide);
      if (rounding->use_empty())
        rewriter.eraseOp(rounding);
      changed = true;
    }
    return success(changed);
  }
};

} // namespace

void keepWideBetweenOps(Operation *scope) {
  RewritePatternSet patterns(scope->getContext());
  patterns.add<KeepWideBetweenOps>(scope->getContext());
  applyInOrder(formulasIn(scope), std::move(patterns));
}

} // namespace stairwell::kernel
