#pragma once

#include "compiler_core/frontends/onnx/ir/GraphBuilder.h"
#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Rewrite/FrozenRewritePatternSet.h"
#include "mlir/Rewrite/PatternApplicator.h"

namespace stairwell::onnx {

/// Calls `visit` with the shapes of each function that holds onnx ops.
mlir::LogicalResult
forEachGraph(mlir::ModuleOp module,
             llvm::function_ref<mlir::LogicalResult(mlir::FunctionOpInterface, Shapes &)> visit);

/// Runs patterns on one function, and keeps its shapes current as they replace and erase ops.
class GraphRewrite : public mlir::RewriterBase::Listener {
public:
  GraphRewrite(mlir::FunctionOpInterface function, Shapes &shapes)
      : shapes(shapes), function(function), patterns(function.getContext()) {}

  /// Each pattern is made from this and `state`. Those that come first are tried first.
  template <typename... Patterns, typename... State>
  GraphRewrite &add(State &...state) {
    patterns.add<Patterns...>(*this, state...);
    return *this;
  }

  /// Offers each op to the patterns once, in program order.
  mlir::LogicalResult offerEachOp();
  /// The same, and removes what is then unused.
  mlir::LogicalResult applyInOrder();
  /// For a pass that must infer shapes as it goes, and so chooses the order. True if one applied.
  llvm::FailureOr<bool> applyTo(mlir::Operation *op);

  mlir::MLIRContext *getContext() { return function.getContext(); }

  Shapes &shapes;
  /// A pattern sets it once it has reported an error.
  bool hasFailed = false;

private:
  void notifyOperationReplaced(mlir::Operation *op, mlir::ValueRange values) override;
  void notifyOperationErased(mlir::Operation *op) override;
  using Listener::notifyOperationReplaced;

  mlir::FunctionOpInterface function;
  mlir::RewritePatternSet patterns;
  mlir::FrozenRewritePatternSet frozen;
  std::optional<mlir::PatternApplicator> applicator;
  bool hasReplaced = false;
};

/// A pattern of a `GraphRewrite`, for ops of one kind or, by default, of any.
template <typename Op = mlir::Operation *>
class ShapedPattern : public mlir::RewritePattern {
public:
  explicit ShapedPattern(GraphRewrite &driver)
      : RewritePattern(root(), 1, driver.getContext()), driver(driver), shapes(driver.shapes) {}

protected:
  GraphRewrite &driver;
  Shapes &shapes;

private:
  static auto root() {
    if constexpr (std::is_pointer_v<Op>)
      return MatchAnyOpTypeTag();
    else
      return Op::getOperationName();
  }
};

/// One that replaces an op with one result of known rank by a value.
template <typename Op = mlir::Operation *>
class GraphPattern : public ShapedPattern<Op> {
public:
  using ShapedPattern<Op>::ShapedPattern;

  /// Null, with nothing built, where it does not apply.
  virtual mlir::Value rewrite(Op op, GraphBuilder &graph) const = 0;

  mlir::LogicalResult matchAndRewrite(mlir::Operation *op,
                                      mlir::PatternRewriter &rewriter) const final {
    if (this->driver.hasFailed || op->getNumResults() != 1 || op->getNumRegions() > 0 ||
        !mlir::isa<ShapeRule>(op) || !this->shapes.hasRank(op->getResult(0)))
      return mlir::failure();
    GraphBuilder graph(this->shapes, rewriter, op->getLoc());
    mlir::Value replacement;
    if constexpr (std::is_pointer_v<Op>)
      replacement = rewrite(op, graph);
    else
      replacement = rewrite(mlir::cast<Op>(op), graph);
    this->driver.hasFailed |= graph.failed();
    if (replacement && !graph.failed())
      rewriter.replaceOp(op, replacement);
    return mlir::success(replacement || graph.failed());
  }
};

/// Replaces an If whose condition is known by the branch that it takes.
struct InlineTakenBranch : ShapedPattern<> {
  using ShapedPattern::ShapedPattern;

  mlir::LogicalResult matchAndRewrite(mlir::Operation *op, mlir::PatternRewriter &) const override;
};

/// An op of the same name and attributes as `op`, on other operands.
mlir::Value rebuild(GraphBuilder &graph, mlir::Operation *op, llvm::ArrayRef<mlir::Value> operands);

} // namespace stairwell::onnx
