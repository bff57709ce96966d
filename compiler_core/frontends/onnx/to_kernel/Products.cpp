#include "compiler_core/frontends/onnx/ir/ChannelsLastOps.h"
#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/MovementOps.h"
#include "compiler_core/frontends/onnx/ir/ReductionOps.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/frontends/onnx/to_kernel/KernelDraft.h"
#include "compiler_core/frontends/onnx/to_kernel/WordProduct.h"

using namespace mlir;

namespace stairwell::onnx {
namespace {

using kernel::Indices;

bool widensFloats(Operation *op, Shapes &shapes) {
  return op && op->getName().getStringRef() == OpName("Cast").withDialect() &&
         shapes.elementTypeOf(op->getResult(0)).isF32() &&
         arithmeticType(shapes.elementTypeOf(op->getOperand(0))).isF32();
}

/// An element of a product's right operand, in the type of its arithmetic. A constant is read
/// through Transposes and widening Casts, so that it can be packed straight from the model's bytes.
Value weightAt(Value tensor, ArrayRef<AffineExpr> indices, KernelDraft &draft) {
  Value source = tensor;
  Indices at(indices);
  for (Operation *op = tensor.getDefiningOp();
       isa_and_present<TransposeOp>(op) || widensFloats(op, draft.shapes);
       op = source.getDefiningOp()) {
    if (Indices own = at; isa<TransposeOp>(op))
      for (auto [index, axis] : llvm::zip(own, permutationOf(op, own.size())))
        at[axis] = index;
    source = op->getOperand(0);
  }
  Type wide = arithmeticType(draft.shapes.elementTypeOf(tensor));
  if (!constantOf(source))
    return draft.load(draft.graph.cast(tensor, wide), indices);
  Value element = draft.load(source, at);
  wide = storageType(wide);
  return wide == element.getType() ? element : arith::ExtFOp::create(draft, wide, element);
}

Value multiplyMatrices(Value a, Value b, StringRef words, KernelDraft &draft) {
  Shapes &shapes = draft.shapes;
  Type wide = arithmeticType(shapes.elementTypeOf(a));
  a = draft.graph.cast(a, wide);
  ArrayRef<Size> left = shapes.shapeOf(a), right = shapes.shapeOf(b);
  Size depth = right.end()[-2].constant() ? right.end()[-2] : left.back();
  auto at = ProductIndices::ofMatrices(draft, left, right.drop_back(2), depth,
                                       shapes.shapeOf(draft.op->getResult(0)));
  Indices inRight = at.batch;
  inRight.append({at.depth.front(), at.column});
  return draft.give(at.multiply(draft, a, weightAt(b, inRight, draft), words), at.result, wide);
}

Value convolve(Value image, Value weights, ArrayRef<WindowAxis> window, int64_t groups,
               StringRef words, KernelDraft &draft) {
  auto at = ProductIndices::ofConvolution(draft, window, groups,
                                          draft.shapes.shapeOf(weights).end()[-2].extent());
  Indices inWeights = at.depth;
  inWeights.push_back(at.result.back());
  Type wide = arithmeticType(draft.shapes.elementTypeOf(image));
  image = draft.graph.cast(image, wide);
  return draft.give(at.multiply(draft, image, weightAt(weights, inWeights, draft), words),
                    at.result, wide);
}

struct WordMatMulToKernel : KernelPattern<MatMulOp> {
  using KernelPattern::KernelPattern;

  bool takes(MatMulOp op) const override { return isProduct(op, shapes); }

  Value draw(MatMulOp op, KernelDraft &draft) const override {
    std::optional<WordProduct> words = WordProduct::match(op, {}, 1, draft.graph);
    return words ? words->withZeroPoints(multiplyMatrices(words->leftWords, words->rightWords,
                                                          words->microkernel, draft))
                 : nullptr;
  }
};

struct WordConvolutionToKernel : KernelPattern<ChannelsLastConvOp> {
  using KernelPattern::KernelPattern;

  bool takes(ChannelsLastConvOp op) const override { return isProduct(op, shapes); }

  Value draw(ChannelsLastConvOp op, KernelDraft &draft) const override {
    SmallVector<WindowAxis> window = *channelsLastWindowOf(op, shapes);
    std::optional<WordProduct> words = WordProduct::match(op, window, op.getGroup(), draft.graph);
    if (!words)
      return nullptr;
    for (WindowAxis &axis : window)
      axis.input = axis.input + std::exchange(axis.padBegin, 0) + std::exchange(axis.padEnd, 0);
    return words->withZeroPoints(convolve(words->leftWords, words->rightWords, window,
                                          op.getGroup(), words->microkernel, draft));
  }
};

struct MatMulToKernel : KernelPattern<MatMulOp> {
  using KernelPattern::KernelPattern;

  bool takes(MatMulOp op) const override { return isProduct(op, shapes); }

  Value draw(MatMulOp op, KernelDraft &draft) const override {
    return draft.graph.cast(multiplyMatrices(op.getA(), op.getB(), "", draft),
                            shapes.elementTypeOf(op.getOutput()));
  }
};

struct ConvolutionToKernel : KernelPattern<ChannelsLastConvOp> {
  using KernelPattern::KernelPattern;

  bool takes(ChannelsLastConvOp op) const override { return isProduct(op, shapes); }

  Value draw(ChannelsLastConvOp op, KernelDraft &draft) const override {
    return draft.graph.cast(
        convolve(op.getX(), op.getW(), *channelsLastWindowOf(op, shapes), op.getGroup(), "", draft),
        shapes.elementTypeOf(op.getX()));
  }
};

} // namespace

// A product keeps its columns and its depth as dimensions even where there is only one.

ProductIndices ProductIndices::ofMatrices(KernelDraft &draft, ArrayRef<Size> left,
                                          ArrayRef<Size> rightBatch, Size depth,
                                          ArrayRef<Size> result) {
  ProductIndices at{.result = draft.axesFor(result.drop_back())};
  at.left = draft.broadcast(at.result, left.drop_back(), result.drop_back());
  size_t batchRank = at.result.size() - (left.size() > 1);
  at.batch = draft.broadcast(ArrayRef(at.result).take_front(batchRank), rightBatch,
                             result.take_front(batchRank));
  at.result.push_back(at.column = draft.addDim(draft.extentOf(result.back())));
  at.left.push_back(at.depth.emplace_back(draft.addDim(draft.extentOf(depth))));
  return at;
}

ProductIndices ProductIndices::ofConvolution(KernelDraft &draft, ArrayRef<WindowAxis> window,
                                             int64_t groups, int64_t channelsInGroup) {
  ArrayRef<Size> shape = draft.shapes.shapeOf(draft.op->getResult(0));
  int64_t filtersInGroup = shape.back().extent() / groups;
  ProductIndices at{.result = draft.axesFor(shape.drop_back()),
                    .batch = draft.axesFor(Size(groups))};
  at.column = draft.addDim(draft.extentOf(filtersInGroup));
  KernelDraft::Window cells = draft.slide(window, ArrayRef(at.result).drop_front());
  at.depth = cells.cells;
  at.depth.push_back(draft.addDim(draft.extentOf(channelsInGroup)));
  at.isInside = cells.isInside;
  at.left = {at.result.front()};
  at.left.append(cells.input);
  at.left.push_back(at.batch.front() * channelsInGroup + at.depth.back());
  at.result.push_back(at.batch.front() * filtersInGroup + at.column);
  return at;
}

Value ProductIndices::multiply(KernelDraft &draft, Value leftTensor, Value right,
                               StringRef words) const {
  return kernel::DotOp::create(
      draft, right.getType(), words.empty() ? nullptr : draft.getStringAttr(words),
      draft.load(leftTensor, left), right, draft.dimensions(depth), isInside);
}

void addProductPatterns(GraphRewrite &rewrite, KernelMaking &making) {
  addIntegerWinogradPattern(rewrite, making);
  rewrite.add<WordMatMulToKernel, MatMulToKernel, WordConvolutionToKernel, ConvolutionToKernel>(
      making);
  addBlockProductPattern(rewrite, making);
}

bool isLeftForPacking(Operation *op, Shapes &shapes) {
  auto isPacked = [&](OpOperand &use) {
    Operation *user = use.getOwner();
    auto convolution = dyn_cast<ChannelsLastConvOp>(user);
    if (!convolution)
      return isLeftForPacking(user, shapes);
    // It comes later, so only its types are known.
    auto weights = dyn_cast<RankedTensorType>(convolution.getW().getType());
    return use.getOperandNumber() == 1 && weights && weights.getRank() >= 2 &&
           (weights.getShape().end()[-2] != 1 ||
            weights.getShape().back() != convolution.getGroup());
  };
  return (isa<TransposeOp>(op) || widensFloats(op, shapes)) && !op->use_empty() &&
         llvm::all_of(op->getUses(), isPacked);
}

} // namespace stairwell::onnx
