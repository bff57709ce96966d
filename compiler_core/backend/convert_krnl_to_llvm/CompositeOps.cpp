#include "compiler_core/backend/convert_krnl_to_llvm/Steps.h"
#include "compiler_core/kernel/microkernels/Microkernels.h"
#include "compiler_core/loops/ir/ContractionOps.h"

#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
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
  scf::buildLoopNest(
      rewriter, loc, zeros, sizes, ones, [&](OpBuilder &body, Location, ValueRange at) {
        memref::StoreOp::create(body, loc, memref::LoadOp::create(body, loc, copy.getSource(), at),
                                copy.getTarget(), at);
      });
  rewriter.eraseOp(copy);
  return success();
}

/// A register at a time. An addition that follows is part of the step.
LogicalResult multiplyWords(krnl::WordDotOp op, PatternRewriter &rewriter) {
  const kernel::Microkernel *microkernel = kernel::Microkernel::named(op.getMicrokernel());
  auto type = dyn_cast<VectorType>(op.getType());
  if (!microkernel || !getElementTypeOrSelf(op.getType()).isInteger(32) ||
      isa<TensorType>(op.getType()) || (type && type.getRank() != 1))
    return rewriter.notifyMatchFailure(op, "it names no microkernel for its type");
  auto addition = op->hasOneUse() ? dyn_cast<arith::AddIOp>(*op->user_begin()) : nullptr;
  Operation *last = addition && addition.getLhs() == op ? addition : op.getOperation();
  rewriter.setInsertionPoint(last);
  ImplicitLocOpBuilder builder(op.getLoc(), rewriter);
  Value sums = last == op ? arith::ConstantOp::create(builder, builder.getZeroAttr(op.getType()))
                          : addition.getRhs();
  const krnl::Target target = krnl::Target::of(op);
  int64_t lanes = target.vectorBytes / 4;
  if (!type || type.getNumElements() % lanes != 0)
    sums = microkernel->step(builder, op.getLeft(), op.getRight(), sums, target);
  else
    for (int64_t first = 0; first < type.getNumElements(); first += lanes) {
      auto part = [&](Value whole) -> Value {
        return vector::ExtractStridedSliceOp::create(builder, whole, first, lanes, int64_t{1});
      };
      SmallVector<Value> parts{part(op.getLeft()), part(op.getRight()), part(sums)};
      sums = vector::InsertStridedSliceOp::create(
          builder, microkernel->step(builder, parts[0], parts[1], parts[2], target), sums, first,
          int64_t{1});
    }
  rewriter.replaceOp(last, sums);
  if (last != op)
    rewriter.eraseOp(op);
  return success();
}

bool hasSeveralDimensions(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && vector.getRank() > 1;
}

/// MLIR lowers loads and stores of one dimension only, but transfers of any.
template <typename Op>
LogicalResult accessWithTransfer(Op op, PatternRewriter &rewriter) {
  VectorType type = op.getVectorType();
  if (!hasSeveralDimensions(type) || isa<VectorType>(op.getMemRefType().getElementType()))
    return rewriter.notifyMatchFailure(op, "the access has a direct lowering");
  SmallVector<bool> inBounds(type.getRank(), true);
  if constexpr (std::is_same_v<Op, vector::LoadOp>)
    rewriter.replaceOpWithNewOp<vector::TransferReadOp>(op, type, op.getBase(), op.getIndices(),
                                                        std::nullopt, ArrayRef(inBounds));
  else
    rewriter.replaceOpWithNewOp<vector::TransferWriteOp>(op, op.getValueToStore(), op.getBase(),
                                                         op.getIndices(), ArrayRef(inBounds));
  return success();
}

void populateVectorPatterns(RewritePatternSet &patterns) {
  using namespace mlir::vector;
  patterns.add(accessWithTransfer<LoadOp>).add(accessWithTransfer<StoreOp>);
  populateVectorToVectorCanonicalizationPatterns(patterns);
  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorContractLoweringPatterns(patterns, VectorContractLowering::OuterProduct);
  populateVectorFromElementsUnrollPatterns(patterns);
  populateVectorGatherLoweringPatterns(patterns);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  populateVectorMaskMaterializationPatterns(patterns, /*force32BitVectorIndices=*/false);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorMultiReductionLoweringPatterns(patterns,
                                               VectorMultiReductionLowering::InnerParallel);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorScanLoweringPatterns(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorToElementsUnrollPatterns(patterns);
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
  return !direct || llvm::any_of(op->getResultTypes(), hasSeveralDimensions) ||
         llvm::any_of(op->getOperandTypes(), hasSeveralDimensions);
}

bool isComposite(Operation *op) {
  if (!op->getDialect())
    return false;
  if (isa<arith::ExtFOp, arith::TruncFOp>(op))
    return getElementTypeOrSelf(op->getOperand(0)).isBF16() ||
           getElementTypeOrSelf(op->getResult(0)).isBF16();
  return isCompositeVectorOp(op) ||
         isa<krnl::WordDotOp, arith::CeilDivSIOp, arith::CeilDivUIOp, arith::FloorDivSIOp,
             math::ClampFOp, memref::CopyOp, memref::SubViewOp, memref::ExpandShapeOp,
             memref::CollapseShapeOp, memref::ReallocOp, affine::AffineDelinearizeIndexOp,
             affine::AffineLinearizeIndexOp>(op);
}

SmallVector<Operation *> compositeOpsIn(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isComposite(op))
      ops.push_back(op);
  });
  return ops;
}

FrozenRewritePatternSet expansions(MLIRContext *context) {
  RewritePatternSet patterns(context);
  patterns.add(copyWithLoops).add(multiplyWords);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateExpandBFloat16Patterns(patterns);
  math::populateExpansionPatterns(patterns, {"clampf"});
  memref::populateExpandReallocPatterns(patterns);
  memref::populateExpandStridedMetadataPatterns(patterns);
  populateVectorPatterns(patterns);
  return patterns;
}

} // namespace

LogicalResult expandCompositeOps(ModuleOp module) {
  SmallVector<Operation *> ops = compositeOpsIn(module);
  if (ops.empty())
    return success();
  FrozenRewritePatternSet patterns = expansions(module.getContext());
  auto config = GreedyRewriteConfig().setStrictness(GreedyRewriteStrictness::ExistingAndNewOps);
  // In rounds, since the driver misses what a pattern builds inside a new loop or branch.
  for (bool changed = true; changed && !ops.empty(); ops = compositeOpsIn(module))
    if (failed(applyOpPatternsGreedily(ops, patterns, config, &changed)))
      return failure();
  return success();
}

} // namespace stairwell
