#include "compiler_core/frontends/linalg/linalg_to_kernels/StructuredOp.h"
#include "compiler_core/frontends/linalg/linalg_to_kernels/TensorOps.h"
#include "compiler_core/support/ir/Reasons.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_LINALGTOKERNELS
#define GEN_PASS_DEF_LINALGTOKERNELS
#include "compiler_core/frontends/linalg/linalg_to_kernels/Pass.h.inc"

namespace {

struct StructuredOpToKernel : OpInterfaceRewritePattern<linalg::LinalgOp> {
  StructuredOpToKernel(MLIRContext *context, KnownTensors &known) : Base(context), known(known) {}

  LogicalResult matchAndRewrite(linalg::LinalgOp op, PatternRewriter &rewriter) const override {
    if (const char *obstacle = obstacleToKernel(op))
      return decline(op, "kernels", "it gets loops of its own, since {0}", obstacle);
    if (!op.hasPureTensorSemantics() || op->use_empty())
      return failure();
    StructuredOp structured(op, known, rewriter);
    SmallVector<Value> results;
    if (op.getNumReductionLoops() == 0) {
      results = structured.asElementwise();
    } else {
      SmallVector<Accumulation> accumulations = *accumulationsOf(op);
      if (accumulations.size() == 1)
        results = structured.asProduct(accumulations.front());
      if (results.empty())
        results = structured.asFolds(accumulations);
    }
    for (auto [result, init] : llvm::zip(results, op.getDpsInits()))
      result = result ? result : init;
    rewriter.replaceOp(op, results);
    return success();
  }

  KnownTensors &known;
};

struct LinalgToKernelsPass : impl::LinalgToKernelsBase<LinalgToKernelsPass> {
  void runOnOperation() override {
    getOperation().walk([&](func::FuncOp function) {
      KnownTensors known;
      RewritePatternSet patterns(&getContext());
      patterns.add<StructuredOpToKernel>(&getContext(), known);
      addTensorOpPatterns(patterns, known);
      walkAndApplyPatterns(function, std::move(patterns));
      // Most movements have been seen through by all their readers.
      function.walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
        if (isOpTriviallyDead(op))
          op->erase();
      });
    });
  }
};

} // namespace
} // namespace stairwell
