#include "compiler_core/frontends/onnx/ir/Functions.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_SHAPEINFERENCE
#define GEN_PASS_DEF_SHAPEINFERENCE
#include "compiler_core/frontends/onnx/transforms/shape_inference/Pass.h.inc"

namespace {

/// Shapes differ from call to call, and no later pass knows of calls.
LogicalResult inlineCalls(func::FuncOp function, SetVector<Operation *> &callers,
                          const SymbolTable &symbols) {
  if (!callers.insert(function))
    return emitError(function.getLoc())
           << "'" << function.getName() << "' calls itself, which a graph cannot";
  WalkResult result = function.walk([&](func::CallOp call) -> WalkResult {
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    if (!callee || !callee.getBody().hasOneBlock() ||
        llvm::none_of(call.getResultTypes(), llvm::IsaPred<TensorType>))
      return success();
    if (failed(inlineCalls(callee, callers, symbols)))
      return failure();
    IRRewriter rewriter(call);
    // An input whose sizes were fixed has been cast back for the callee.
    for (OpOperand &operand : call->getOpOperands())
      if (auto cast = operand.get().getDefiningOp<tensor::CastOp>())
        rewriter.replaceOp(cast, cast.getSource());
    IRMapping copies;
    copies.map(callee.getArguments(), call.getOperands());
    for (Operation &op : callee.front().without_terminator())
      rewriter.clone(op, copies);
    rewriter.replaceOp(call,
                       llvm::map_to_vector(callee.front().back().getOperands(),
                                           [&](Value value) { return copies.lookup(value); }));
    return success();
  });
  callers.pop_back();
  return failure(result.wasInterrupted());
}

LogicalResult inlineCalls(ModuleOp module) {
  const SymbolTable symbols(module);
  SetVector<Operation *> callers;
  for (func::FuncOp function : module.getOps<func::FuncOp>())
    if (failed(inlineCalls(function, callers, symbols)))
      return failure();
  const bool hasEntry = llvm::any_of(module.getOps<func::FuncOp>(),
                                     [](func::FuncOp function) { return function.isPublic(); });
  for (FunctionOpInterface function : onnx::functionsIn(module))
    if (hasEntry && function.isPrivate() && SymbolTable::symbolKnownUseEmpty(function, module))
      function.erase();
  return success();
}

struct ShapeInferencePass : impl::ShapeInferenceBase<ShapeInferencePass> {
  void runOnOperation() override {
    if (!onnx::functionsIn(getOperation()).empty() && failed(inlineCalls(getOperation())))
      return signalPassFailure();
    for (FunctionOpInterface function : onnx::functionsIn(getOperation())) {
      onnx::Shapes shapes(function);
      if (failed(shapes.inferBlock(function.front())))
        return signalPassFailure();
      shapes.refineTypes(function);
      onnx::updateResultTypes(function);
    }
  }
};

} // namespace
} // namespace stairwell
