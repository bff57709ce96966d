include "mlir/Pass/PassBase.td"

def OnnxKeepIntegers : Pass<"onnx-keep-integers", "mlir::ModuleOp"> {
  let summary = "Multiplies and pools quantised tensors before they are dequantised";
  let description = [{
    A model in QDQ form dequantises the operands of each Conv, MatMul, Gemm and MaxPool. This pass
    works on the bytes instead, and scales the exact sums. Fusion then joins the scaling, any
    residual and the next QuantizeLinear to the product, so that only bytes pass between kernels.
    A MatMul of floats with dequantised weights becomes a BlockMatMul, which keeps them as bytes.
  }];
}
