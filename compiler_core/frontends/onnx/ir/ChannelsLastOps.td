include "compiler_core/frontends/onnx/ir/OnnxBase.td"

// Ops that no model holds, which are made to choose a layout.

defvar slidingAttributes = (ins StringOr<"NOTSET">:$auto_pad, OptionalInts:$dilations,
                                OptionalInts:$kernel_shape, OptionalInts:$pads, OptionalInts:$strides);

def Onnx_ChannelsLastConvOp : Onnx_Op<"ChannelsLastConv",
    "Conv of [batch, spatial..., channels] with weights [kernel..., channels of a group, filters]",
    !con((ins Tensor:$X, Tensor:$W, IntOr<1>:$group), slidingAttributes)>;

class ChannelsLastPoolOp<string mnemonic, string summary, dag attributes>
    : Onnx_Op<mnemonic, summary, !con((ins Tensor:$X, IntOr<0>:$ceil_mode), attributes, slidingAttributes)> {
  let rule = "inferChannelsLastPool(*this, shapes)";
}

def Onnx_ChannelsLastAveragePoolOp : ChannelsLastPoolOp<"ChannelsLastAveragePool",
    "AveragePool of [batch, spatial..., channels]", (ins IntOr<0>:$count_include_pad)>;
def Onnx_ChannelsLastMaxPoolOp : ChannelsLastPoolOp<"ChannelsLastMaxPool",
    "MaxPool of [batch, spatial..., channels]", (ins)>;
