#include "compiler_core/frontends/linalg/SizeMessages.h"
#include "compiler_core/kernel/ir/FormulaBuilder.h"
#include "compiler_core/support/ir/Reasons.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_LINALGTOKERNELS
#define GEN_PASS_DEF_LINALGTOKERNELS
#include "compiler_core/frontends/linalg/linalg_to_kernels/Pass.h.inc"

namespace {

/// The extent of each of the op's loops, after checks that all its operands agree on them.
kernel::Extents checkedExtents(linalg::LinalgOp op, PatternRewriter &rewriter) {
  Location loc = op.getLoc();
  kernel::Extents extents(op.getNumLoops());
  for (OpOperand &operand : op->getOpOperands())
    for (auto [index, size] : llvm::zip(op.getMatchingIndexingMap(&operand).getResults(),
                                        tensor::getMixedSizes(rewriter, loc, operand.get()))) {
      OpFoldResult &extent = extents[*kernel::plainDim(index)];
      if (extent && !isEqualConstantIntOrValue(extent, size)) {
        Value first = getValueOrCreateConstantIndexOp(rewriter, loc, extent);
        Value agrees = arith::CmpIOp::create(rewriter, loc, arith::CmpIPredicate::eq, first,
                                             getValueOrCreateConstantIndexOp(rewriter, loc, size));
        cf::AssertOp::create(rewriter, loc, agrees,
                             sizeMessage(op, "the sizes of its operands do not fit each other"));
      }
      if (!extent || isa<Attribute>(size))
        extent = size;
    }
  return extents;
}

struct MatmulToKernel : OpRewritePattern<linalg::MatmulOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(linalg::MatmulOp op, PatternRewriter &rewriter) const override {
    if (!op.hasPureTensorSemantics())
      return decline(op, "kernels", "its operands are buffers, not tensors");
    Type type = getElementTypeOrSelf(op->getResult(0));
    auto isWhole = [&](OpOperand &operand) {
      return getElementTypeOrSelf(operand.get()) == type && op.getRank(&operand) == 2 &&
             !cast<RankedTensorType>(operand.get().getType()).getEncoding();
    };
    if (!llvm::all_of(op->getOpOperands(), isWhole) ||
        !(type.isF32() || type.isF64() || type.isSignlessInteger(32) || type.isSignlessInteger(64)))
      return decline(op, "kernels",
                     "its operands are not all dense matrices of one type of 32 or 64 bits");

    kernel::Extents extents = checkedExtents(op, rewriter);
    kernel::FormulaBuilder formula(op.getLoc());
    kernel::Indices dims =
        llvm::map_to_vector<4>(extents, [&](OpFoldResult own) { return formula.addDim(own); });
    auto read = [&](OpOperand &operand) {
      kernel::Place place{kernel::Indices(op.getMatchingIndexingMap(&operand).getResults())};
      for (AffineExpr index : place.indices)
        place.sizes.push_back(extents[*kernel::plainDim(index)]);
      return formula.read(operand.get(), place);
    };
    Value left = read(op->getOpOperand(0)), right = read(op->getOpOperand(1));
    Value sum = kernel::DotOp::create(formula, type, StringAttr(), left, right,
                                      formula.dimensions(dims.back()), Value());
    OpOperand &initial = *op.getDpsInitOperand(0);
    auto fill = initial.get().getDefiningOp<linalg::FillOp>();
    Value start = fill ? fill.value() : initial.get();
    if (!matchPattern(start, m_AnyZeroFloat()) && !matchPattern(start, m_Zero())) {
      start = start.getType() == type ? start : read(initial);
      sum = type.isInteger() ? Value(arith::AddIOp::create(formula, start, sum))
                             : arith::AddFOp::create(formula, start, sum);
    }
    formula.addResult(sum, op.getMatchingIndexingMap(&initial).getResults());
    kernel::FormulaOp made = formula.finish(rewriter, "MatMul");
    made.getResult(0).setType(cast<RankedTensorType>(op->getResult(0).getType()));
    rewriter.replaceOp(op, made);
    return success();
  }
};

struct LinalgToKernelsPass : impl::LinalgToKernelsBase<LinalgToKernelsPass> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add<MatmulToKernel>(&getContext());
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};

} // namespace
} // namespace stairwell
