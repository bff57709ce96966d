include "compiler_core/frontends/onnx/ir/OnnxBase.td"

def Onnx_ConcatOp : Onnx_Op<"Concat", "Joins tensors along an axis",
    (ins Variadic<Tensor>:$inputs, SI64Attr:$axis)>;
def Onnx_ExpandOp : Onnx_Op<"Expand", "Broadcasts a tensor with a shape", (ins Tensor:$input, Tensor:$shape)>;
def Onnx_GatherOp : Onnx_Op<"Gather", "Picks slices along an axis by index",
    (ins Tensor:$data, Tensor:$indices, IntOr<0>:$axis)>;
def Onnx_PadOp : Onnx_Op<"Pad", "Extends or crops the edges, in mode constant, reflect, edge or wrap",
    (ins Tensor:$data, Tensor:$pads, TensorOrNone:$constant_value, TensorOrNone:$axes,
         StringOr<"constant">:$mode)>;
def Onnx_SliceOp : Onnx_Op<"Slice", "A strided part of a tensor",
    (ins Tensor:$data, Tensor:$starts, Tensor:$ends, TensorOrNone:$axes, TensorOrNone:$steps)>;
def Onnx_TransposeOp : Onnx_Op<"Transpose", "Permutes the axes, by default into reverse order",
    (ins Tensor:$data, OptionalInts:$perm)>;
