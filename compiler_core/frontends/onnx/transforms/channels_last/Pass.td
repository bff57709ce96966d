include "mlir/Pass/PassBase.td"

def OnnxChannelsLast : Pass<"onnx-channels-last", "mlir::ModuleOp"> {
  let summary = "Puts the channels last in convolutions and pools";
  let description = [{
    With the channels last, a convolution is a matrix product whose rows are pixels, and depthwise
    convolutions and pools fill their vectors with channels. The layout is carried on through
    elementwise ops, reductions, Concat, Gather, Pad and Slice, so that a network usually transposes
    only its input and its output.
  }];
}
