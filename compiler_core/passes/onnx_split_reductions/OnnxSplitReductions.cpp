#include "compiler_core/dialects/Weights.h"
#include "compiler_core/dialects/krnl/Target.h"
#include "compiler_core/dialects/onnx/Geometry.h"
#include "compiler_core/dialects/onnx/ReductionOps.h"
#include "compiler_core/dialects/onnx/Rewriting.h"
#include "compiler_core/dialects/onnx/Scalars.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {

#define GEN_PASS_DECL_ONNXSPLITREDUCTIONS
#define GEN_PASS_DEF_ONNXSPLITREDUCTIONS
#include "compiler_core/passes/onnx_split_reductions/Pass.h.inc"

namespace {

Value splitSoftmax(SoftmaxOp op, GraphBuilder &graph) {
  Type type = graph.shapes.elementTypeOf(op.getInput());
  Value axes = graph.integers(op.getAxis());
  Value input = graph.cast(op.getInput(), arithmeticType(type));
  Value powers = graph.op("Exp", graph.op("Sub", {input, graph.op("ReduceMax", {input, axes})}));
  // The sum is at least 1, so its reciprocal is safe, and spares a division for each element.
  Value scale = graph.op("Reciprocal", graph.op("ReduceSum", {powers, axes}));
  return graph.cast(graph.op("Mul", {powers, scale}), type);
}

Value keepAxes(Operation *op, GraphBuilder &graph) {
  ArrayRef<Size> shape = graph.shapes.shapeOf(op->getResult(0));
  if (shape.size() == graph.shapes.shapeOf(op->getOperand(0)).size())
    return nullptr;
  return graph.reshape(
      graph.op(op->getName().stripDialect(), {op->getOperand(0), op->getOperand(1)}), shape);
}

/// Memory keeps up with a walk down the columns of a large array only if few rows are read at a
/// time. So each band of rows is reduced first, and then the bands. Null if that gains nothing.
Value reduceInBands(StringRef name, Value data, unsigned axis, GraphBuilder &graph,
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

Value splitReduction(Operation *op, GraphBuilder &graph, const krnl::Target &target) {
  Value data = op->getOperand(0);
  SmallVector<bool> axes = reducedAxes(op, graph.shapes);
  // An elementwise producer is better fused, so that its result is never stored.
  Operation *producer = data.getDefiningOp();
  if (llvm::count(axes, true) == 1 && !(producer && producer->hasTrait<Elementwise>()))
    if (Value reduced = reduceInBands(op->getName().stripDialect(), data,
                                      llvm::find(axes, true) - axes.begin(), graph, target))
      return graph.reshape(reduced, graph.shapes.shapeOf(op->getResult(0)));
  return keepAxes(op, graph);
}

/// Register tiles hold columns in their lanes, so one column would leave them nearly empty.
Value sumProducts(MatMulOp op, GraphBuilder &graph) {
  Shape right(graph.shapes.shapeOf(op.getB()));
  if (right.size() > 1 && right.back() != 1)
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

Value split(Operation *op, GraphBuilder &graph, const krnl::Target &target) {
  if (!isa<FloatType>(graph.shapes.elementTypeOf(op->getResult(0))))
    return nullptr;
  if (auto softmax = dyn_cast<SoftmaxOp>(op))
    return splitSoftmax(softmax, graph);
  if (auto product = dyn_cast<MatMulOp>(op))
    return sumProducts(product, graph);
  if (isa<ReduceMaxOp, ReduceMeanOp, ReduceMinOp, ReduceProdOp, ReduceSumOp>(op))
    return splitReduction(op, graph, target);
  return nullptr;
}

struct OnnxSplitReductionsPass : impl::OnnxSplitReductionsBase<OnnxSplitReductionsPass> {
  void runOnOperation() override {
    krnl::Target target = krnl::Target::of(getOperation());
    auto rewrite = [&](Operation *op, GraphBuilder &graph) { return split(op, graph, target); };
    if (failed(rewriteInOrder(getOperation(), rewrite)))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
