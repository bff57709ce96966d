#include "compiler_core/frontends/linalg/linalg_to_kernels/TensorOps.h"

#include "compiler_core/frontends/linalg/linalg_to_kernels/Payload.h"
#include "compiler_core/kernel/transforms/Packing.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace stairwell {
namespace {

using kernel::Extents;
using kernel::Indices;

/// Each element tries the parts one after another.
constexpr size_t mostConcatenated = 16;
/// A smaller part is better written in place.
constexpr int64_t leastInsertedShare = 16;

bool canBeKernel(Operation *op) {
  auto isDense = [](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return !isa<TensorType>(type) ||
           (tensor && !tensor.getEncoding() && isKernelElement(tensor.getElementType()) &&
            !llvm::is_contained(tensor.getShape(), 0));
  };
  return llvm::all_of(op->getOperandTypes(), isDense) &&
         llvm::all_of(op->getResultTypes(), isDense) && !op->getParentOfType<scf::ForallOp>() &&
         !op->getParentOfType<scf::ParallelOp>() && !op->getParentOfType<linalg::LinalgOp>();
}

Value giveOne(Nest &nest, Value element, Operation *op, StringRef label,
              PatternRewriter &rewriter) {
  Value made =
      nest.give({{element, nest.loops(), op->getResult(0).getType()}}, label, rewriter).front();
  rewriter.replaceOp(op, made);
  return made;
}

/// A tensor that lies in the result from `before` on, along every axis.
struct Part {
  Part(Nest &nest, Value tensor, ArrayRef<OpFoldResult> before) {
    Indices indices;
    for (auto [loop, start, size, whole] :
         llvm::zip(nest.loops(), before, nest.known.sizesOf(tensor), nest.extents)) {
      indices.push_back(loop - nest.symbols.of(start));
      if (!isZeroInteger(start) || !isEqualConstantIntOrValue(size, whole)) {
        checks.indices.push_back(indices.back());
        checks.sizes.push_back(size);
      }
    }
    access = nest.locate(tensor, indices);
  }

  Value orElse(Value otherwise, Nest &nest) const {
    return nest.within(nest.placed(checks), nest.element(access), otherwise);
  }

  Access access;
  kernel::Place checks;
};

OpFoldResult sumOf(ArrayRef<OpFoldResult> sizes, Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  kernel::Symbols symbols;
  AffineExpr sum = builder.getAffineConstantExpr(0);
  for (OpFoldResult size : sizes)
    sum = sum + symbols.of(size);
  return kernel::computeSize(builder, sum, symbols);
}

struct PadToKernel : KernelMakingPattern<tensor::PadOp> {
  using KernelMakingPattern::KernelMakingPattern;

  LogicalResult matchAndRewrite(tensor::PadOp op, PatternRewriter &rewriter) const override {
    Value filling = op.getConstantPaddingValue();
    if (!filling || !canBeKernel(op))
      return failure();
    Extents sizes = known.sizesOf(op.getSource());
    for (auto [size, before, after, stated] : llvm::zip(
             sizes, op.getMixedLowPad(), op.getMixedHighPad(), op.getResultType().getShape())) {
      if (!isZeroInteger(before) || !isZeroInteger(after))
        size = sumOf({before, size, after}, op);
      if (ShapedType::isStatic(stated))
        size = known.requireEqual(rewriter.getIndexAttr(stated), size, op);
      kernel::Symbols symbols;
      KnownTensors::requireNotNegative(symbols.of(size), symbols, op);
    }
    KnownTensors::Padding padding{op.getSource(), Extents(op.getMixedLowPad()), asScalar(filling)};
    Nest nest(op.getLoc(), sizes, known);
    Part part(nest, padding.source, padding.before);
    nest.begin(nest.orderFor(part.access, nest.loops()));
    known.paddings[giveOne(nest, part.orElse(nest.scalar(padding.filling), nest), op, "Pad",
                           rewriter)] = padding;
    return success();
  }
};

struct ConcatToKernel : KernelMakingPattern<tensor::ConcatOp> {
  using KernelMakingPattern::KernelMakingPattern;

  LogicalResult matchAndRewrite(tensor::ConcatOp op, PatternRewriter &rewriter) const override {
    if (op.getInputs().size() > mostConcatenated || !canBeKernel(op))
      return failure();
    Extents sizes = known.sizesOf(op.getInputs().front()), starts{rewriter.getIndexAttr(0)};
    for (Value input : op.getInputs())
      for (auto [axis, size] : llvm::enumerate(known.sizesOf(input)))
        if (axis == op.getDim())
          starts.push_back(sumOf({starts.back(), size}, op));
        else
          sizes[axis] = known.requireEqual(sizes[axis], size, op);
    sizes[op.getDim()] = starts.back();
    Nest nest(op.getLoc(), sizes, known);
    SmallVector<Part> parts;
    for (auto [input, start] : llvm::zip(op.getInputs(), starts)) {
      Extents before(sizes.size(), starts.front());
      before[op.getDim()] = start;
      parts.emplace_back(nest, input, before);
    }
    nest.begin(nest.orderFor(parts.front().access, nest.loops()));
    Value element = nest.element(parts.pop_back_val().access);
    for (const Part &part : llvm::reverse(parts))
      element = part.orElse(element, nest);
    giveOne(nest, element, op, "Concat", rewriter);
    return success();
  }
};

/// One at a place that is known only at run time stays a view, which `check-buffer-sizes` checks.
template <typename Op>
bool isFixed(Op op, RankedTensorType whole) {
  return canBeKernel(op) && whole.hasStaticShape() && op.getOffsets().empty() &&
         op.getSizes().empty() && op.getStrides().empty();
}

struct SliceToKernel : KernelMakingPattern<tensor::ExtractSliceOp> {
  using KernelMakingPattern::KernelMakingPattern;

  LogicalResult matchAndRewrite(tensor::ExtractSliceOp op,
                                PatternRewriter &rewriter) const override {
    if (!isFixed(op, op.getSourceType()))
      return failure();
    Nest nest(op.getLoc(), known.sizesOf(op), known);
    Indices loops = nest.loops(), from;
    llvm::SmallBitVector dropped = op.getDroppedDims();
    const AffineExpr *next = loops.begin();
    for (auto [axis, offset, stride] :
         llvm::enumerate(op.getStaticOffsets(), op.getStaticStrides()))
      from.push_back(dropped[axis] ? nest.getAffineConstantExpr(offset)
                                   : *next++ * stride + offset);
    Access source = nest.locate(op.getSource(), from);
    nest.begin(nest.orderFor({}, loops));
    giveOne(nest, nest.element(source), op, "Slice", rewriter);
    return success();
  }
};

struct InsertSliceToKernel : KernelMakingPattern<tensor::InsertSliceOp> {
  using KernelMakingPattern::KernelMakingPattern;

  LogicalResult matchAndRewrite(tensor::InsertSliceOp op,
                                PatternRewriter &rewriter) const override {
    if (!isFixed(op, op.getDestType()) || !op.hasUnitStride() ||
        op.getSourceType().getRank() != op.getDestType().getRank() ||
        op.getSourceType().getNumElements() * leastInsertedShare <
            op.getDestType().getNumElements())
      return failure();
    Nest nest(op.getLoc(), known.sizesOf(op), known);
    Part part(nest, op.getSource(), op.getMixedOffsets());
    Access rest = op.getDest().getDefiningOp<tensor::EmptyOp>()
                      ? Access{.scalar = rewriter.getZeroAttr(op.getType().getElementType())}
                      : nest.locate(op.getDest(), nest.loops());
    nest.begin(nest.orderFor({part.access, rest}, nest.loops()));
    giveOne(nest, part.orElse(nest.element(rest), nest), op, "Insert", rewriter);
    return success();
  }
};

struct SplatToKernel : KernelMakingPattern<tensor::SplatOp> {
  using KernelMakingPattern::KernelMakingPattern;

  LogicalResult matchAndRewrite(tensor::SplatOp op, PatternRewriter &rewriter) const override {
    if (!canBeKernel(op))
      return failure();
    auto sizes = getMixedValues(op.getType().getShape(), op.getDynamicSizes(), getContext());
    Nest nest(op.getLoc(),
              llvm::map_to_vector<4>(sizes, [&](OpFoldResult size) { return known.size(size); }),
              known);
    nest.begin(nest.orderFor({}, nest.loops()));
    giveOne(nest, nest.scalar(asScalar(op.getInput())), op, "Fill", rewriter);
    return success();
  }
};

/// It would keep its formula's result in memory.
struct KnowSizeOfFormula : KernelMakingPattern<tensor::DimOp> {
  using KernelMakingPattern::KernelMakingPattern;

  LogicalResult matchAndRewrite(tensor::DimOp op, PatternRewriter &rewriter) const override {
    if (!op.getSource().getDefiningOp<kernel::FormulaOp>())
      return failure();
    OpFoldResult size = known.size(op.getResult());
    if (size == OpFoldResult(op.getResult()))
      return failure();
    rewriter.replaceOp(op, getValueOrCreateConstantIndexOp(rewriter, op.getLoc(), size));
    return success();
  }
};

/// MLIR folds this only for constants that are inline.
template <typename Op>
LogicalResult reshapeWeights(Op op, PatternRewriter &rewriter) {
  DenseResourceElementsAttr weights;
  if (!matchPattern(op.getSrc(), m_Constant(&weights)) || !op.getResultType().hasStaticShape())
    return failure();
  rewriter.replaceOpWithNewOp<arith::ConstantOp>(
      op, DenseResourceElementsAttr::get(op.getResultType(), weights.getRawHandle()));
  return success();
}

} // namespace

void addTensorOpPatterns(RewritePatternSet &patterns, KnownTensors &known) {
  patterns.add<PadToKernel, ConcatToKernel, SliceToKernel, InsertSliceToKernel, SplatToKernel,
               KnowSizeOfFormula>(patterns.getContext(), known);
  patterns.add(reshapeWeights<tensor::CollapseShapeOp>).add(reshapeWeights<tensor::ExpandShapeOp>);
}

} // namespace stairwell
