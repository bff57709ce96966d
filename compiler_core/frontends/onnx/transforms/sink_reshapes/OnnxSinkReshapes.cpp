#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/Rewriting.h"
#include "compiler_core/frontends/onnx/to_kernel/Kernels.h"
#include "compiler_core/kernel/ir/KernelOps.h"
#include "compiler_core/support/ir/Reasons.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {

#define GEN_PASS_DECL_ONNXSINKRESHAPES
#define GEN_PASS_DEF_ONNXSINKRESHAPES
#include "compiler_core/frontends/onnx/transforms/sink_reshapes/Pass.h.inc"

namespace {

/// The shape that an operand takes when its op's result goes from shape `from` to shape `to`.
std::optional<ArrayRef<Size>> shapeOnceSunk(ArrayRef<Size> own, ArrayRef<Size> from,
                                            ArrayRef<Size> to) {
  auto trimmed = [](ArrayRef<Size> shape) {
    return shape.drop_while([](Size size) { return size == 1; });
  };
  own = trimmed(own);
  if (own == from.take_back(own.size()) && own == to.take_back(own.size()))
    return own;
  return own == trimmed(from) ? std::optional(to) : std::nullopt;
}

bool needsLoops(Operation *op, Shapes &shapes) {
  return op->hasTrait<Elementwise>() && shapes.hasRank(op->getResult(0)) &&
         !shapes.contentsOf(op->getResult(0));
}

class SinkReshapeOfProduct : public GraphPattern<> {
public:
  using GraphPattern::GraphPattern;

  Value rewrite(Operation *op, GraphBuilder &graph) const override {
    if (!needsLoops(op, shapes))
      return nullptr;
    ArrayRef<Size> shape = shapes.shapeOf(op->getResult(0));
    for (Value operand : op->getOperands()) {
      if (isEpilogue(operand) && shapes.shapeOf(operand) == shape) {
        followers.insert(op->getResult(0));
        return nullptr;
      }
      if (Value source = sinkableSource(operand))
        return graph.reshape(rebuildOn(op, shapes.shapeOf(source), graph), shape);
    }
    return nullptr;
  }

private:
  bool isEpilogue(Value tensor) const {
    Operation *op = tensor.getDefiningOp();
    if (auto formula = dyn_cast_if_present<kernel::FormulaOp>(op))
      return llvm::any_of(formula.getBody(),
                          llvm::IsaPred<kernel::DotOp, kernel::WinogradOutputOp>);
    return followers.contains(tensor) || (op && isProduct(op, shapes));
  }

  /// The epilogue's value that `tensor` is a view of, if every user can take that in its place.
  Value sinkableSource(Value tensor) const {
    Operation *view = tensor.getDefiningOp();
    if (!view || !view->hasTrait<TensorView>() || !isEpilogue(view->getOperand(0)))
      return nullptr;
    ArrayRef<Size> from = shapes.shapeOf(tensor);
    ArrayRef<Size> to = shapes.shapeOf(view->getOperand(0));
    auto canSinkPast = [&](Operation *user) {
      return needsLoops(user, shapes) && shapes.shapeOf(user->getResult(0)) == from &&
             llvm::all_of(user->getOperands(), [&](Value operand) {
               return shapeOnceSunk(shapes.shapeOf(operand), from, to).has_value();
             });
    };
    if (llvm::all_of(tensor.getUsers(), canSinkPast))
      return view->getOperand(0);
    (void)decline(view, "fusion", "it stays after its product, since a reader needs the new shape");
    return nullptr;
  }

  Value rebuildOn(Operation *op, ArrayRef<Size> to, GraphBuilder &graph) const {
    ArrayRef<Size> from = graph.shapes.shapeOf(op->getResult(0));
    auto sunk = [&](Value operand) {
      if (isAbsent(operand))
        return operand;
      ArrayRef<Size> shape = *shapeOnceSunk(graph.shapes.shapeOf(operand), from, to);
      Operation *view = operand.getDefiningOp();
      return graph.reshape(view && view->hasTrait<TensorView>() ? view->getOperand(0) : operand,
                           shape);
    };
    Value rebuilt = rebuild(graph, op, llvm::map_to_vector(op->getOperands(), sunk));
    followers.insert(rebuilt);
    return rebuilt;
  }

  /// The results of the elementwise ops that follow products directly.
  mutable DenseSet<Value> followers;
};

struct OnnxSinkReshapesPass : impl::OnnxSinkReshapesBase<OnnxSinkReshapesPass> {
  void runOnOperation() override {
    auto rewrite = [](FunctionOpInterface function, Shapes &shapes) {
      return GraphRewrite(function, shapes).add<SinkReshapeOfProduct>().applyInOrder();
    };
    if (failed(forEachGraph(getOperation(), rewrite)))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
