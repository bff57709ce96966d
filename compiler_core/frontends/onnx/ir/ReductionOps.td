include "compiler_core/frontends/onnx/ir/OnnxBase.td"

class ReduceOp<string mnemonic, string summary, string accepted = "Numbers">
    : Onnx_Op<mnemonic, summary,
              (ins Tensor:$data, TensorOrNone:$axes, IntOr<1>:$keepdims, IntOr<0>:$noop_with_empty_axes)> {
  let rule = "inferReduction(*this, shapes, Accepts::" # accepted # ")";
}

def Onnx_ReduceMaxOp : ReduceOp<"ReduceMax", "The largest value along axes, or NaN if there is one", "Anything">;
def Onnx_ReduceMeanOp : ReduceOp<"ReduceMean", "The mean along axes">;
def Onnx_ReduceMinOp : ReduceOp<"ReduceMin", "The smallest value along axes, or NaN if there is one", "Anything">;
def Onnx_ReduceProdOp : ReduceOp<"ReduceProd", "The product along axes">;
def Onnx_ReduceSumOp : ReduceOp<"ReduceSum", "The sum along axes">;

class ArgOp<string mnemonic, string summary>
    : Onnx_Op<mnemonic, summary,
              (ins Tensor:$data, IntOr<0>:$axis, IntOr<1>:$keepdims, IntOr<0>:$select_last_index)> {
  let rule = "inferPosition(*this, shapes, getAxis(), getKeepdims())";
}

def Onnx_ArgMaxOp : ArgOp<"ArgMax", "The position of the largest value along an axis">;
def Onnx_ArgMinOp : ArgOp<"ArgMin", "The position of the smallest value along an axis">;

def Onnx_SoftmaxOp : Onnx_Op<"Softmax", "Exponentials that sum to 1 along an axis",
    (ins Tensor:$input, IntOr<-1>:$axis)>;

def Onnx_MatMulOp : Onnx_Op<"MatMul", "Matrix product, broadcast over the leading axes",
    (ins Tensor:$A, Tensor:$B)>;
