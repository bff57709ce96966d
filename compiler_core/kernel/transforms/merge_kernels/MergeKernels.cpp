#include "compiler_core/kernel/ir/KernelOps.h"
#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/IR/Dominance.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/CSE.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_MERGEKERNELS
#define GEN_PASS_DEF_MERGEKERNELS
#include "compiler_core/kernel/transforms/merge_kernels/Pass.h.inc"

namespace {

llvm::hash_code hashWithRegions(Operation *op) {
  auto hashIfOutside = [&](Value value) {
    return op->isAncestor(value.getParentRegion()->getParentOp()) ? llvm::hash_code(0)
                                                                  : hash_value(value);
  };
  llvm::hash_code hash(0);
  op->walk([&](Operation *member) {
    hash = hash_combine(hash, OperationEquivalence::computeHash(
                                  member, hashIfOutside, OperationEquivalence::ignoreHashValue,
                                  OperationEquivalence::IgnoreLocations));
  });
  return hash;
}

void mergeIn(Block &block, IRRewriter &rewriter) {
  DenseMap<llvm::hash_code, SmallVector<Operation *, 1>> byHash;
  for (Operation &op : llvm::make_early_inc_range(block)) {
    if (isOpTriviallyDead(&op)) {
      rewriter.eraseOp(&op);
      continue;
    }
    if (isa<kernel::FormulaOp>(op)) {
      DominanceInfo dominance;
      eliminateCommonSubExpressions(rewriter, dominance, &op);
    } else {
      for (Region &region : op.getRegions())
        for (Block &inner : region)
          mergeIn(inner, rewriter);
    }
    if (op.getNumResults() == 0 || !isMemoryEffectFree(&op))
      continue;
    SmallVector<Operation *, 1> &similar = byHash[hashWithRegions(&op)];
    Operation **twin = llvm::find_if(similar, [&](Operation *earlier) {
      return OperationEquivalence::isEquivalentTo(earlier, &op,
                                                  OperationEquivalence::IgnoreLocations);
    });
    if (twin == similar.end()) {
      similar.push_back(&op);
      continue;
    }
    RewriteStep step("MergeKernel", &op);
    rewriter.replaceOp(&op, *twin);
  }
}

struct MergeKernelsPass : impl::MergeKernelsBase<MergeKernelsPass> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    mergeIn(*getOperation().getBody(), rewriter);
  }
};

} // namespace
} // namespace stairwell
