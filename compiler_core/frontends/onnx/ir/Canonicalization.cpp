#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/MovementOps.h"
#include "compiler_core/frontends/onnx/ir/OpName.h"
#include "compiler_core/frontends/onnx/ir/ViewOps.h"

#include "mlir/IR/PatternMatch.h"

// These patterns see only types. What needs symbolic sizes is done by onnx-fold-constants.

using namespace mlir;

namespace stairwell::onnx {
namespace {

std::optional<SmallVector<int64_t>> constantIntegers(Value value) {
  auto constant = dyn_cast_if_present<DenseIntElementsAttr>(constantOf(value));
  if (!constant)
    return std::nullopt;
  SmallVector<int64_t> integers;
  for (APInt integer : constant)
    integers.push_back(integer.getSExtValue());
  return integers;
}

bool keepsOrder(SliceOp op) {
  std::optional<SmallVector<int64_t>> steps = constantIntegers(op.getSteps());
  return isAbsent(op.getSteps()) ||
         (steps && llvm::all_of(*steps, [](int64_t step) { return step > 0; }));
}

bool changesNothing(Operation *op) {
  auto type = dyn_cast<RankedTensorType>(op->getResult(0).getType());
  if (op->getResult(0).getType() != op->getOperand(0).getType())
    return false;
  if (isa<IdentityOp>(op) || (isa<ConcatOp>(op) && op->getNumOperands() == 1))
    return true;
  if (!type)
    return false;
  if (auto to = op->getAttrOfType<TypeAttr>("to"))
    return to.getValue() == type.getElementType();
  if (isa<TransposeOp>(op))
    return llvm::is_sorted(permutationOf(op, type.getRank()));
  if (auto slice = dyn_cast<SliceOp>(op))
    return type.hasStaticShape() && keepsOrder(slice);
  return type.hasStaticShape() && !isa<ConcatOp>(op);
}

struct RemoveNoOp : RewritePattern {
  RemoveNoOp(MLIRContext *context, StringRef name) : RewritePattern(name, 2, context) {}

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
    if (op->getNumOperands() == 0 || !changesNothing(op))
      return rewriter.notifyMatchFailure(op, "it may change its operand");
    rewriter.replaceOp(op, op->getOperand(0));
    return success();
  }
};

/// Lets `outer` read what `inner` reads, and stand for both nodes.
void bypass(Operation *outer, Operation *inner, PatternRewriter &rewriter) {
  rewriter.modifyOpInPlace(outer, [&] {
    outer->setOperand(0, inner->getOperand(0));
    if (inner->use_empty())
      outer->setLoc(rewriter.getFusedLoc({inner->getLoc(), outer->getLoc()}));
  });
}

struct MergeReshapes : OpRewritePattern<ReshapeOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(ReshapeOp op, PatternRewriter &rewriter) const override {
    Operation *inner = op.getData().getDefiningOp();
    if (!inner || !inner->hasTrait<TensorView>() ||
        !cast<TensorType>(inner->getOperand(0).getType()).hasRank())
      return rewriter.notifyMatchFailure(op, "its operand is not a view");
    std::optional<SmallVector<int64_t>> shape = constantIntegers(op.getShape());
    if (!op.getAllowzero() && (!shape || llvm::is_contained(*shape, 0)))
      return rewriter.notifyMatchFailure(op, "a 0 in its shape would refer to the view's size");
    bypass(op, inner, rewriter);
    return success();
  }
};

struct MergeTransposes : OpRewritePattern<TransposeOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(TransposeOp op, PatternRewriter &rewriter) const override {
    auto inner = op.getData().getDefiningOp<TransposeOp>();
    auto type = dyn_cast<RankedTensorType>(op.getData().getType());
    if (!inner || !type)
      return rewriter.notifyMatchFailure(op, "its operand is not a Transpose of known rank");
    SmallVector<int64_t> first = permutationOf(inner, type.getRank());
    SmallVector<int64_t> merged = permutationOf(op, type.getRank());
    if (!std::ranges::is_permutation(first, merged) || first.size() != size_t(type.getRank()) ||
        llvm::any_of(merged, [&](int64_t axis) { return axis >= type.getRank(); }))
      return rewriter.notifyMatchFailure(op, "a perm is malformed");
    for (int64_t &axis : merged)
      axis = first[axis];
    op.setPermAttr(rewriter.getI64ArrayAttr(merged));
    bypass(op, inner, rewriter);
    return success();
  }
};

/// A dense block joins all of its layers so far in each layer, which is quadratic in loops.
struct ExtendEarlierConcat : OpRewritePattern<ConcatOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(ConcatOp op, PatternRewriter &rewriter) const override {
    constexpr int64_t imageRank = 3;
    constexpr unsigned mostUses = 256;
    auto type = dyn_cast<RankedTensorType>(op.getType());
    if (!type || type.getRank() < imageRank || op.getInputs().size() < 3 ||
        op.getInputs().front().hasNUsesOrMore(mostUses))
      return failure();
    ConcatOp longest;
    for (Operation *user : op.getInputs().front().getUsers()) {
      auto earlier = dyn_cast<ConcatOp>(user);
      size_t count = user->getNumOperands();
      if (earlier && count > (longest ? longest->getNumOperands() : 1) &&
          count < op->getNumOperands() && earlier.getAxis() == op.getAxis() &&
          user->getBlock() == op->getBlock() && user->isBeforeInBlock(op) &&
          llvm::equal(earlier.getInputs(), op.getInputs().take_front(count)))
        longest = earlier;
    }
    if (!longest)
      return failure();
    rewriter.modifyOpInPlace(
        op, [&] { op->setOperands(0, longest->getNumOperands(), longest->getResults()); });
    return success();
  }
};

} // namespace

void OnnxDialect::getCanonicalizationPatterns(RewritePatternSet &patterns) const {
  for (OpName name : std::to_array<OpName>(
           {"Cast", "Concat", "Expand", "Flatten", "Identity", "Reshape", "Slice", "Transpose"}))
    patterns.add<RemoveNoOp>(getContext(), name.withDialect());
  patterns.add<ExtendEarlierConcat, MergeReshapes, MergeTransposes>(getContext());
}

} // namespace stairwell::onnx
