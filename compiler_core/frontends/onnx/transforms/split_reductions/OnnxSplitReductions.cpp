#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/ReductionOps.h"
#include "compiler_core/frontends/onnx/ir/Rewriting.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/frontends/onnx/ir/Window.h"
#include "compiler_core/frontends/onnx/ir/WindowOps.h"
#include "compiler_core/loops/ir/Target.h"
#include "compiler_core/support/ir/Reasons.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {

#define GEN_PASS_DECL_ONNXSPLITREDUCTIONS
#define GEN_PASS_DEF_ONNXSPLITREDUCTIONS
#include "compiler_core/frontends/onnx/transforms/split_reductions/Pass.h.inc"

namespace {

bool givesFloats(Operation *op, Shapes &shapes) {
  return isa<FloatType>(shapes.elementTypeOf(op->getResult(0)));
}

bool reducesFloats(Operation *op, Shapes &shapes) {
  return isa<ReduceMaxOp, ReduceMeanOp, ReduceMinOp, ReduceProdOp, ReduceSumOp>(op) &&
         givesFloats(op, shapes);
}

struct SplitSoftmax : GraphPattern<SoftmaxOp> {
  using GraphPattern::GraphPattern;

  Value rewrite(SoftmaxOp op, GraphBuilder &graph) const override {
    if (!givesFloats(op, shapes))
      return nullptr;
    Type type = graph.shapes.elementTypeOf(op.getInput());
    Value axes = graph.integers(op.getAxis());
    Value input = graph.cast(op.getInput(), arithmeticType(type));
    Value powers = graph.op("Exp", graph.op("Sub", {input, graph.op("ReduceMax", {input, axes})}));
    // The sum is at least 1, so its reciprocal is safe, and spares a division for each element.
    Value scale = graph.op("Reciprocal", graph.op("ReduceSum", {powers, axes}));
    return graph.cast(graph.op("Mul", {powers, scale}), type);
  }
};

struct KeepReducedAxes : GraphPattern<> {
  using GraphPattern::GraphPattern;

  Value rewrite(Operation *op, GraphBuilder &graph) const override {
    ArrayRef<Size> shape = graph.shapes.shapeOf(op->getResult(0));
    if (!reducesFloats(op, shapes) ||
        shape.size() == graph.shapes.shapeOf(op->getOperand(0)).size())
      return nullptr;
    return graph.reshape(graph.op(OpName::of(op), {op->getOperand(0), op->getOperand(1)}), shape);
  }
};

/// Memory keeps up with a walk down the columns of a large array only if few rows are read at a
/// time. So each band of rows is reduced first, and then the bands. Null if that gains nothing.
Value reduceInBands(OpName name, Value data, unsigned axis, GraphBuilder &graph,
                    const krnl::Target &target) {
  constexpr int64_t shortestRowBytes = 4096;
  Shape shape(graph.shapes.shapeOf(data));
  Type type = graph.shapes.elementTypeOf(data);
  if (!constantsOf(shape) || type != arithmeticType(type) ||
      product(shape).extent() * elementBytes(type) <= 4 * target.l2Bytes ||
      product(ArrayRef(shape).drop_front(axis + 1)).extent() * elementBytes(type) <
          shortestRowBytes)
    return nullptr;
  int64_t rows = shape[axis].extent();
  for (int64_t band : {8, 9, 10, 7, 11, 12, 6, 13, 5, 4}) {
    if (rows % band != 0 || rows < 4 * band)
      continue;
    shape[axis] = rows / band;
    Shape banded = shape;
    banded.insert(banded.begin() + axis + 1, band);
    Value bands = graph.reshape(
        graph.op(name, {graph.reshape(data, banded), graph.integers(axis + 1)}), shape);
    Value all = reduceInBands(name, bands, axis, graph, target);
    return all ? all : graph.op(name, {bands, graph.integers(axis)});
  }
  return nullptr;
}

struct ReduceInBands : GraphPattern<> {
  using GraphPattern::GraphPattern;

  Value rewrite(Operation *op, GraphBuilder &graph) const override {
    if (!reducesFloats(op, shapes))
      return nullptr;
    Value data = op->getOperand(0);
    SmallVector<bool> axes = reducedAxes(op, shapes);
    // An elementwise producer is better fused, so that its result is never stored.
    Operation *producer = data.getDefiningOp();
    if (llvm::count(axes, true) != 1 || (producer && producer->hasTrait<Elementwise>()))
      return nullptr;
    Value reduced = reduceInBands(OpName::of(op), data, llvm::find(axes, true) - axes.begin(),
                                  graph, krnl::Target::of(op));
    return reduced ? graph.reshape(reduced, shapes.shapeOf(op->getResult(0))) : nullptr;
  }
};

/// Register tiles hold columns in their lanes, so one column would leave them nearly empty.
struct SumProductsOfOneColumn : GraphPattern<MatMulOp> {
  using GraphPattern::GraphPattern;

  Value rewrite(MatMulOp op, GraphBuilder &graph) const override {
    Shape right(graph.shapes.shapeOf(op.getB()));
    if (!givesFloats(op, shapes) || (right.size() > 1 && right.back() != 1))
      return nullptr;
    if (right.size() > 1)
      std::swap(right.end()[-1], right.end()[-2]);
    Type type = graph.shapes.elementTypeOf(op.getA());
    Value left = graph.cast(op.getA(), arithmeticType(type));
    Value products =
        graph.op("Mul", {left, graph.cast(graph.reshape(op.getB(), right), arithmeticType(type))});
    Value sums = graph.cast(graph.op("ReduceSum", {products, graph.integers(-1)}), type);
    return graph.reshape(sums, graph.shapes.shapeOf(op.getOutput()));
  }
};

/// The outputs along one axis for which a tap of a convolution with steps of 1 is inside the image.
struct Reach {
  Reach(const WindowAxis &axis, int64_t tap)
      : shift(tap * axis.dilation - axis.padBegin.extent()), begin(std::max<int64_t>(-shift, 0)),
        end(std::max(begin, std::min(axis.output.extent(), axis.input.extent() - shift))) {}

  int64_t shift, begin, end;
};

/// A wide dilation on a small image would spend most of its time on padding.
struct SumTapsApart : GraphPattern<ConvOp> {
  using GraphPattern::GraphPattern;

  Value rewrite(ConvOp op, GraphBuilder &graph) const override {
    constexpr int64_t fewestChannels = 32, mostTaps = 9;
    constexpr double largestShare = 0.7;
    auto filters = constantsOf(shapes.shapeOf(op.getW()));
    if (!shapes.elementTypeOf(op.getX()).isF32() || op.getGroup() != 1 || !filters ||
        filters->size() != 4 || (*filters)[1] < fewestChannels ||
        (*filters)[2] * (*filters)[3] > mostTaps ||
        !constantsOf(shapes.shapeOf(op.getX()).take_back(2)))
      return nullptr;
    SmallVector<WindowAxis> axes = windowOf(op, shapes);
    double share = 1;
    for (const WindowAxis &axis : axes) {
      int64_t inside = 0;
      for (int64_t tap = 0; tap < axis.kernel.extent(); ++tap)
        inside += Reach(axis, tap).end - Reach(axis, tap).begin;
      share *= axis.stride == 1 && axis.dilation > 1
                   ? double(inside) / (axis.kernel * axis.output).extent()
                   : INFINITY;
    }
    if (!(share > 0 && share <= largestShare))
      return nullptr;
    Reasons(op.getLoc(), "layout")
        .chose(
            "each tap is a convolution of its own, since only {0:P0} of the terms are not padding",
            share);

    auto part = [&](Value tensor, ArrayRef<int64_t> begin, ArrayRef<int64_t> end) {
      return graph.op("Slice",
                      {tensor, graph.integers(begin), graph.integers(end), graph.integers({2, 3})});
    };
    SmallVector<Value> terms;
    for (int64_t row = 0; row < (*filters)[2]; ++row)
      for (int64_t column = 0; column < (*filters)[3]; ++column) {
        Reach y(axes[0], row), x(axes[1], column);
        if (y.begin == y.end || x.begin == x.end)
          continue;
        Value image = part(op.getX(), {y.begin + y.shift, x.begin + x.shift},
                           {y.end + y.shift, x.end + x.shift});
        Value sums =
            graph.op("Conv", {image, part(op.getW(), {row, column}, {row + 1, column + 1})});
        terms.push_back(
            graph.op("Pad", {sums, graph.sizes({0, 0, y.begin, x.begin, 0, 0,
                                                axes[0].output - y.end, axes[1].output - x.end})}));
      }
    if (!isAbsent(op.getB()))
      terms.push_back(graph.reshape(op.getB(), {filters->front(), 1, 1}));
    return graph.op("Sum", terms);
  }
};

struct OnnxSplitReductionsPass : impl::OnnxSplitReductionsBase<OnnxSplitReductionsPass> {
  void runOnOperation() override {
    auto rewrite = [](FunctionOpInterface function, Shapes &shapes) {
      return GraphRewrite(function, shapes)
          .add<SplitSoftmax, SumProductsOfOneColumn, ReduceInBands, KeepReducedAxes, SumTapsApart>()
          .applyInOrder();
    };
    if (failed(forEachGraph(getOperation(), rewrite)))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
