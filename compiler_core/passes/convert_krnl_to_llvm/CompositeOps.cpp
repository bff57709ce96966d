#include "compiler_core/passes/convert_krnl_to_llvm/Steps.h"

#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace stairwell {
namespace {

/// MLIR would call a function of its own runner library for these.
LogicalResult copyWithLoops(memref::CopyOp copy, PatternRewriter &rewriter) {
  auto source = dyn_cast<MemRefType>(copy.getSource().getType());
  auto target = dyn_cast<MemRefType>(copy.getTarget().getType());
  if (!source || !target || (source.getLayout().isIdentity() && target.getLayout().isIdentity()))
    return rewriter.notifyMatchFailure(copy, "the copy has no strides");
  Location loc = copy.getLoc();
  SmallVector<Value> zeros(source.getRank(), arith::ConstantIndexOp::create(rewriter, loc, 0));
  SmallVector<Value> ones(source.getRank(), arith::ConstantIndexOp::create(rewriter, loc, 1));
  SmallVector<Value> sizes;
  for (int64_t axis = 0; axis < source.getRank(); ++axis)
    sizes.push_back(rewriter.createOrFold<memref::DimOp>(loc, copy.getSource(), axis));
  scf::buildLoopNest(rewriter, loc, zeros, sizes, ones, [&](OpBuilder &body, Location, ValueRange at) {
    memref::StoreOp::create(body, loc, memref::LoadOp::create(body, loc, copy.getSource(), at),
                            copy.getTarget(), at);
  });
  rewriter.eraseOp(copy);
  return success();
}

void populateVectorPatterns(RewritePatternSet &patterns) {
  using namespace mlir::vector;
  populateVectorToVectorCanonicalizationPatterns(patterns);
  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorContractLoweringPatterns(patterns, VectorContractLowering::OuterProduct);
  populateVectorGatherLoweringPatterns(patterns);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  populateVectorMaskMaterializationPatterns(patterns, /*force32BitVectorIndices=*/false);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorMultiReductionLoweringPatterns(patterns, VectorMultiReductionLowering::InnerParallel);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorScanLoweringPatterns(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorTransferLoweringPatterns(patterns, /*maxTransferRank=*/1);
  populateVectorTransferPermutationMapLoweringPatterns(patterns);
  populateVectorTransposeLoweringPatterns(patterns, VectorTransposeLowering::Shuffle16x16);
  populateVectorToSCFConversionPatterns(patterns, VectorTransferToSCFOptions().enableFullUnroll());
}

bool isCompositeVectorOp(Operation *op) {
  if (!isa<vector::VectorDialect>(op->getDialect()))
    return false;
  // What tuned kernels are made of goes straight to LLVM, without the cost of a rewrite driver.
  bool direct = isa<vector::LoadOp, vector::StoreOp, vector::MaskedLoadOp, vector::MaskedStoreOp,
                    vector::FMAOp, vector::ReductionOp, vector::ExtractOp, vector::InsertOp,
                    vector::ShuffleOp>(op) ||
                (isa<vector::BroadcastOp>(op) && !isa<VectorType>(op->getOperand(0).getType()));
  return !direct || llvm::any_of(op->getResultTypes(), [](Type type) {
    auto vector = dyn_cast<VectorType>(type);
    return vector && vector.getRank() > 1;
  });
}

bool isComposite(Operation *op) {
  if (!op->getDialect())
    return false;
  if (isa<arith::ExtFOp, arith::TruncFOp>(op))
    return getElementTypeOrSelf(op->getOperand(0)).isBF16() ||
           getElementTypeOrSelf(op->getResult(0)).isBF16();
  return isCompositeVectorOp(op) ||
         isa<arith::CeilDivSIOp, arith::CeilDivUIOp, arith::FloorDivSIOp, memref::CopyOp,
             memref::SubViewOp, memref::ExpandShapeOp, memref::CollapseShapeOp, memref::ReallocOp,
             affine::AffineDelinearizeIndexOp, affine::AffineLinearizeIndexOp>(op);
}

} // namespace

LogicalResult expandCompositeOps(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isComposite(op))
      ops.push_back(op);
  });
  if (ops.empty())
    return success();
  RewritePatternSet patterns(module.getContext());
  patterns.add(copyWithLoops);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateExpandBFloat16Patterns(patterns);
  memref::populateExpandReallocPatterns(patterns);
  memref::populateExpandStridedMetadataPatterns(patterns);
  populateVectorPatterns(patterns);
  return applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig().setStrictness(GreedyRewriteStrictness::ExistingAndNewOps));
}

} // namespace stairwell
