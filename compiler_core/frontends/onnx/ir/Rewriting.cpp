#include "compiler_core/frontends/onnx/ir/Rewriting.h"

#include "compiler_core/frontends/onnx/ir/ControlOps.h"
#include "compiler_core/frontends/onnx/ir/Functions.h"

#include "mlir/Transforms/WalkPatternRewriteDriver.h"

using namespace mlir;

namespace stairwell::onnx {

LogicalResult forEachGraph(ModuleOp module,
                           function_ref<LogicalResult(FunctionOpInterface, Shapes &)> visit) {
  for (FunctionOpInterface function : functionsIn(module)) {
    Shapes shapes(function);
    if (failed(shapes.inferBlock(function.front())) || failed(visit(function, shapes)))
      return failure();
  }
  return success();
}

LogicalResult GraphRewrite::offerEachOp() {
  walkAndApplyPatterns(function, std::move(patterns), this);
  return failure(hasFailed);
}

LogicalResult GraphRewrite::applyInOrder() {
  if (succeeded(offerEachOp()) && hasReplaced)
    eraseUnusedOps(function);
  return failure(hasFailed);
}

FailureOr<bool> GraphRewrite::applyTo(Operation *op) {
  if (!applicator) {
    frozen = std::move(patterns);
    applicator.emplace(frozen).applyDefaultCostModel();
  }
  PatternRewriter rewriter(op->getContext());
  rewriter.setListener(this);
  bool hasApplied = succeeded(applicator->matchAndRewrite(op, rewriter));
  return hasFailed ? FailureOr<bool>(failure()) : hasApplied;
}

void GraphRewrite::notifyOperationReplaced(Operation *op, ValueRange values) {
  hasReplaced = true;
  for (auto [result, value] : llvm::zip(op->getResults(), values))
    shapes.notifyReplaced(result, value);
}

void GraphRewrite::notifyOperationErased(Operation *op) {
  for (Value result : op->getResults())
    shapes.notifyReplaced(result, {});
}

LogicalResult InlineTakenBranch::matchAndRewrite(Operation *op, PatternRewriter &) const {
  auto choice = dyn_cast<IfOp>(op);
  Block *taken = choice ? takenBranch(choice, shapes) : nullptr;
  if (taken)
    inlineBranch(choice, *taken, shapes);
  return success(taken != nullptr);
}

Value rebuild(GraphBuilder &graph, Operation *op, ArrayRef<Value> operands) {
  return graph.op(OpName::of(op), operands, op->getAttrDictionary().getValue());
}

} // namespace stairwell::onnx
