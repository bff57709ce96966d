include "mlir/Pass/PassBase.td"

def OnnxRoundActivations : Pass<"onnx-round-activations", "mlir::ModuleOp"> {
  let summary = "Multiplies weights of 4 bits with bytes, where the model allows it";
  let description = [{
    A `MatMulNBits` with an `accuracy_level` of 4 lets its rows be rounded to 8 bits, block by block,
    as ONNX Runtime does. Each block is then summed in integers, which is several times as fast.
    Without this pass, the rows stay in f32.
  }];
}
