#include "compiler_core/frontends/linalg/linalg_to_kernels/Payload.h"
#include "compiler_core/loops/ir/LoopNest.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_LINALGTOKRNL
#define GEN_PASS_DEF_LINALGTOKRNL
#include "compiler_core/frontends/linalg/linalg_to_krnl/Pass.h.inc"

namespace {

bool suitsKrnl(linalg::LinalgOp op) {
  auto isDense = [](Value operand) {
    auto buffer = dyn_cast<MemRefType>(operand.getType());
    return isKernelElement(getElementTypeOrSelf(operand)) &&
           (!buffer || (buffer.getLayout().isIdentity() && !buffer.getMemorySpace()));
  };
  auto accumulatesInPlace = [&](OpOperand &init) {
    AffineMap map = op.getMatchingIndexingMap(&init);
    return llvm::all_of(llvm::enumerate(op.getIteratorTypesArray()),
                        [&](auto loop) {
                          return map.isFunctionOfDim(loop.index()) ==
                                 (loop.value() == utils::IteratorType::parallel);
                        }) &&
           map.isProjectedPermutation(/*allowZeroInResults=*/true);
  };
  auto isPlain = [](Operation &member) {
    return member.getNumRegions() == 0 &&
           (isMemoryEffectFree(&member) || isa<memref::LoadOp>(member)) &&
           llvm::all_of(member.getResultTypes(),
                        [](Type type) { return type.isIntOrIndexOrFloat(); });
  };
  return op.hasPureBufferSemantics() && op.getNumLoops() > 0 &&
         !op->getParentOfType<scf::ForallOp>() && !op->getParentOfType<scf::ParallelOp>() &&
         llvm::all_of(op->getOperands(), isDense) &&
         llvm::all_of(op.getDpsInitsMutable(), accumulatesInPlace) &&
         llvm::all_of(*op.getBlock(), isPlain);
}

struct StructuredOpToLoops : OpInterfaceRewritePattern<linalg::LinalgOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(linalg::LinalgOp op, PatternRewriter &rewriter) const override {
    if (!suitsKrnl(op))
      return failure();
    Location loc = op.getLoc();
    SmallVector<Range, 4> ranges = op.createLoopRanges(rewriter, loc);
    SmallVector<unsigned> outer, inner;
    op.getParallelDims(outer);
    op.getReductionDims(inner);
    SmallVector<Value> point(ranges.size());
    auto nestOver = [&](ArrayRef<unsigned> loops) {
      return krnl::LoopNest(rewriter, loc, llvm::map_to_vector(loops, [&](unsigned loop) {
                              return ranges[loop].size;
                            }));
    };
    auto enter = [&](ArrayRef<unsigned> loops, ValueRange counters) {
      for (auto [loop, counter] : llvm::zip(loops, counters))
        point[loop] = counter;
    };
    auto indicesOf = [&](OpOperand &operand) {
      return llvm::map_to_vector(op.getMatchingIndexingMap(&operand).getResults(),
                                 [&](AffineExpr index) {
                                   return affine::expandAffineExpr(rewriter, loc, index, point, {});
                                 });
    };
    auto load = [&](OpOperand &operand) -> Value {
      return op.isScalar(&operand)
                 ? operand.get()
                 : memref::LoadOp::create(rewriter, loc, operand.get(), indicesOf(operand));
    };
    auto step = [&](ValueRange counters, ValueRange carried) {
      enter(inner, counters);
      IRMapping copies;
      copies.map(op.getRegionOutputArgs(), carried);
      for (OpOperand *input : op.getDpsInputOperands())
        if (op.payloadUsesValueFromOperand(input))
          copies.map(op.getMatchingBlockArgument(input), load(*input));
      for (Operation &member : op.getBlock()->without_terminator())
        if (auto index = dyn_cast<linalg::IndexOp>(member))
          copies.map(index.getResult(), point[index.getDim()]);
        else
          rewriter.clone(member, copies);
      return llvm::map_to_vector(op.getBlock()->getTerminator()->getOperands(),
                                 [&](Value value) { return copies.lookupOrDefault(value); });
    };
    nestOver(outer).build([&](ValueRange counters) {
      enter(outer, counters);
      SmallVector<Value> totals =
          nestOver(inner).reduce(llvm::map_to_vector(op.getDpsInitsMutable(), load), step);
      for (auto [total, init] : llvm::zip(totals, op.getDpsInitsMutable()))
        memref::StoreOp::create(rewriter, loc, total, init.get(), indicesOf(init));
    });
    rewriter.eraseOp(op);
    return success();
  }
};

struct LinalgToKrnlPass : impl::LinalgToKrnlBase<LinalgToKrnlPass> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add<StructuredOpToLoops>(&getContext());
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};

} // namespace
} // namespace stairwell
