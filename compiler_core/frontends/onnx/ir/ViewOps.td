include "compiler_core/frontends/onnx/ir/OnnxBase.td"

class ViewOp<string mnemonic, string summary, dag inputs>
    : Onnx_Op<mnemonic, summary, inputs, [Pure, ViewTrait]>;

def Onnx_FlattenOp : ViewOp<"Flatten", "A matrix of the axes before `axis` by the others",
    (ins Tensor:$input, IntOr<1>:$axis)>;
def Onnx_IdentityOp : ViewOp<"Identity", "Its operand", (ins Tensor:$input)>;
def Onnx_ReshapeOp : ViewOp<"Reshape", "Another shape, in which 0 keeps a size and -1 takes the rest",
    (ins Tensor:$data, Tensor:$shape, IntOr<0>:$allowzero)>;
def Onnx_SqueezeOp : ViewOp<"Squeeze", "Removes axes of size 1", (ins Tensor:$data, TensorOrNone:$axes)>;
def Onnx_UnsqueezeOp : ViewOp<"Unsqueeze", "Inserts axes of size 1", (ins Tensor:$data, Tensor:$axes)>;
