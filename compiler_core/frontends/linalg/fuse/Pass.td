include "mlir/Pass/PassBase.td"

def FuseKernels : Pass<"fuse-kernels", "mlir::ModuleOp"> {
  let summary = "Joins the formulas among upstream ops into fewer kernels";
  let description = [{
    The rules are those of `onnx-fuse`: a product, a window or a reduction takes in the elementwise
    formulas around it, and a product, a softmax and a product become one attention.
  }];
}
