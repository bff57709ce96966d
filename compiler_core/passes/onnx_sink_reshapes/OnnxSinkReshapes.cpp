#include "compiler_core/dialects/onnx/Fusion.h"
#include "compiler_core/dialects/onnx/OnnxDialect.h"
#include "compiler_core/dialects/onnx/Rewriting.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {

#define GEN_PASS_DECL_ONNXSINKRESHAPES
#define GEN_PASS_DEF_ONNXSINKRESHAPES
#include "compiler_core/passes/onnx_sink_reshapes/Pass.h.inc"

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

class ReshapeSinker {
public:
  Value rewrite(Operation *op, GraphBuilder &graph) {
    Shapes &shapes = graph.shapes;
    Role role = roleOf(op, shapes);
    if (role == Role::Contraction)
      epilogueValues.insert(op->getResult(0));
    if (role != Role::Elementwise)
      return nullptr;
    ArrayRef<Size> shape = shapes.shapeOf(op->getResult(0));
    for (Value operand : op->getOperands()) {
      if (epilogueValues.contains(operand) && shapes.shapeOf(operand) == shape) {
        epilogueValues.insert(op->getResult(0));
        return nullptr;
      }
      if (Value source = sinkableSource(operand, shapes))
        return graph.reshape(rebuildOn(op, shapes.shapeOf(source), graph), shape);
    }
    return nullptr;
  }

private:
  /// The epilogue's value that `tensor` is a view of, if every user can take that in its place.
  Value sinkableSource(Value tensor, Shapes &shapes) {
    Operation *view = tensor.getDefiningOp();
    if (!view || !view->hasTrait<View>() || !epilogueValues.contains(view->getOperand(0)))
      return nullptr;
    ArrayRef<Size> from = shapes.shapeOf(tensor);
    ArrayRef<Size> to = shapes.shapeOf(view->getOperand(0));
    auto canSinkPast = [&](Operation *user) {
      return roleOf(user, shapes) == Role::Elementwise &&
             shapes.shapeOf(user->getResult(0)) == from &&
             llvm::all_of(user->getOperands(), [&](Value operand) {
               return shapeOnceSunk(shapes.shapeOf(operand), from, to).has_value();
             });
    };
    return llvm::all_of(tensor.getUsers(), canSinkPast) ? view->getOperand(0) : nullptr;
  }

  Value rebuildOn(Operation *op, ArrayRef<Size> to, GraphBuilder &graph) {
    ArrayRef<Size> from = graph.shapes.shapeOf(op->getResult(0));
    auto sunk = [&](Value operand) {
      if (isAbsent(operand))
        return operand;
      ArrayRef<Size> shape = *shapeOnceSunk(graph.shapes.shapeOf(operand), from, to);
      Operation *view = operand.getDefiningOp();
      return graph.reshape(view && view->hasTrait<View>() ? view->getOperand(0) : operand, shape);
    };
    Value rebuilt = rebuild(graph, op, llvm::map_to_vector(op->getOperands(), sunk));
    epilogueValues.insert(rebuilt);
    return rebuilt;
  }

  /// The results of contractions, and of the elementwise ops that follow them directly.
  DenseSet<Value> epilogueValues;
};

struct OnnxSinkReshapesPass : impl::OnnxSinkReshapesBase<OnnxSinkReshapesPass> {
  void runOnOperation() override {
    ReshapeSinker sinker;
    auto rewrite = [&](Operation *op, GraphBuilder &graph) { return sinker.rewrite(op, graph); };
    if (failed(rewriteInOrder(getOperation(), rewrite)))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
