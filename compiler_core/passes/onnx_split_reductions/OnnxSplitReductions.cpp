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
  return graph.cast(graph.op("Div", {powers, graph.op("ReduceSum", {powers, axes})}), type);
}

Value keepAxes(Operation *op, GraphBuilder &graph) {
  ArrayRef<Size> shape = graph.shapes.shapeOf(op->getResult(0));
  if (shape.size() == graph.shapes.shapeOf(op->getOperand(0)).size())
    return nullptr;
  return graph.reshape(
      graph.op(op->getName().stripDialect(), {op->getOperand(0), op->getOperand(1)}), shape);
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

Value split(Operation *op, GraphBuilder &graph) {
  if (!isa<FloatType>(graph.shapes.elementTypeOf(op->getResult(0))))
    return nullptr;
  if (auto softmax = dyn_cast<SoftmaxOp>(op))
    return splitSoftmax(softmax, graph);
  if (auto product = dyn_cast<MatMulOp>(op))
    return sumProducts(product, graph);
  if (isa<ReduceMaxOp, ReduceMeanOp, ReduceMinOp, ReduceProdOp, ReduceSumOp>(op))
    return keepAxes(op, graph);
  return nullptr;
}

struct OnnxSplitReductionsPass : impl::OnnxSplitReductionsBase<OnnxSplitReductionsPass> {
  void runOnOperation() override {
    if (failed(rewriteInOrder(getOperation(), split)))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
