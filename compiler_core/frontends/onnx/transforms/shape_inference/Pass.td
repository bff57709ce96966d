include "mlir/Pass/PassBase.td"

def ShapeInference : Pass<"shape-inference", "mlir::ModuleOp"> {
  let summary = "Give every tensor its rank and static sizes";
  let description = [{
    Runs each onnx op's shape rule, in regions too, and refines the types of its results and of the
    function. Sizes are followed as formulas, also through Shape, Gather, Concat and arithmetic, so
    a size that does not depend on the inputs becomes static. Shapes that cannot fit are an error
    that names the node. A tensor whose rank depends on run-time values stays unranked.
    Calls are inlined first.
  }];
}
