include "mlir/Pass/PassBase.td"

def OnnxSinkReshapes : Pass<"onnx-sink-reshapes", "mlir::ModuleOp"> {
  let summary = "Moves a product's Reshape past the elementwise ops that follow";
  let description = [{
    Exporters flatten a tensor for a matrix product and reshape the result before its activation or
    residual. With the Reshape after those, they can be fused into the product.
  }];
}
