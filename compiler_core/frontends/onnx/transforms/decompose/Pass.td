include "mlir/Pass/PassBase.td"

def OnnxDecompose : Pass<"onnx-decompose", "mlir::ModuleOp"> {
  let summary = "Replace composite ops by primitive ones";
  let description = [{
    Rewrites Gemm, the normalisations, Attention, Resize, the recurrent layers and most other ops
    as the few that have a lowering, inferring shapes as it goes. An If whose condition is known
    becomes the branch that it takes, and sequences become the tensors that they hold. A model that
    cannot be compiled gets one error, which lists every unsupported op and element type.
  }];
}
