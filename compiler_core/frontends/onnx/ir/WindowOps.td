include "compiler_core/frontends/onnx/ir/OnnxBase.td"

defvar windowAttributes = (ins StringOr<"NOTSET">:$auto_pad, OptionalInts:$dilations,
                               OptionalInts:$kernel_shape, OptionalInts:$pads, OptionalInts:$strides);

def Onnx_ConvOp : Onnx_Op<"Conv", "Convolution, in groups of channels, with an optional bias",
    !con((ins Tensor:$X, Tensor:$W, TensorOrNone:$B, IntOr<1>:$group), windowAttributes)>;

class PoolOp<string mnemonic, string summary, dag attributes>
    : Onnx_Op<mnemonic, summary, !con((ins Tensor:$X, IntOr<0>:$ceil_mode), attributes, windowAttributes)> {
  let rule = "inferPool(*this, shapes)";
}

def Onnx_AveragePoolOp : PoolOp<"AveragePool", "The mean of each window", (ins IntOr<0>:$count_include_pad)>;
def Onnx_MaxPoolSingleOutOp : PoolOp<"MaxPoolSingleOut", "The largest value of each window",
    (ins IntOr<0>:$storage_order)>;
def Onnx_MaxPoolOp : PoolOp<"MaxPool", "The largest value of each window, and where it is",
    (ins IntOr<0>:$storage_order)> {
  let results = (outs Tensor:$output, TensorOrNone:$indices);
}
