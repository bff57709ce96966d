#include "compiler_core/dialects/onnx/Rewriting.h"

#include "compiler_core/dialects/onnx/Functions.h"
#include "compiler_core/dialects/onnx/GraphOps.h"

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

LogicalResult rewriteInOrder(ModuleOp module,
                             function_ref<Value(Operation *, GraphBuilder &)> rewrite) {
  return forEachGraph(module, [&](FunctionOpInterface function, Shapes &shapes) {
    SmallVector<Operation *> ops;
    function.walk([&](ShapeRule op) {
      if (op->getNumRegions() == 0 && op->getNumResults() == 1 && !isa<FusedOp>(op->getParentOp()))
        ops.push_back(op);
    });
    bool hasChanged = false;
    for (Operation *op : ops) {
      GraphBuilder graph(shapes, op);
      Value replacement = shapes.hasRank(op->getResult(0)) ? rewrite(op, graph) : nullptr;
      if (graph.failed())
        return failure();
      if (replacement)
        graph.replace(op, replacement);
      hasChanged |= replacement != nullptr;
    }
    if (hasChanged)
      eraseUnusedOps(function);
    return success();
  });
}

Value rebuild(GraphBuilder &graph, Operation *op, ArrayRef<Value> operands) {
  return graph.op(op->getName().stripDialect(), operands, op->getAttrDictionary().getValue());
}

} // namespace stairwell::onnx
