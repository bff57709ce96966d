include "mlir/Pass/PassBase.td"

def OnnxFuse : Pass<"onnx-fuse", "mlir::ModuleOp"> {
  let summary = "Groups the ops that will be one kernel";
  let description = [{
    Each group becomes an `onnx.Fused`, and only its result is ever stored. A matrix product,
    convolution or pool takes the elementwise ops after it, such as a bias, a residual and an
    activation. Reductions along the same axes join the elementwise ops between them, which makes one
    kernel of a softmax or a normalisation. Transposes, slices and padding become index arithmetic in
    the kernel that reads them. Nothing is fused that would then be computed many times.
  }];
}
