include "compiler_core/frontends/onnx/ir/Composite.td"

defvar linearInputs = (ins Tensor:$x, Tensor:$scale, TensorOrNone:$zero_point, IntOr<1>:$axis,
                           IntOr<0>:$block_size, IntOr<0>:$output_dtype);

def Onnx_QuantizeLinearOp : Composite<"QuantizeLinear", "x / scale + zero_point, rounded and saturated",
    !con(linearInputs, (ins IntOr<0>:$precision, IntOr<1>:$saturate))>;
def Onnx_DequantizeLinearOp : Composite<"DequantizeLinear", "(x - zero_point) * scale", linearInputs>;
def Onnx_DynamicQuantizeLinearOp : Composite<"DynamicQuantizeLinear", "Quantises to ui8 by the tensor's own range",
    (ins Tensor:$x), (outs Tensor:$y, Tensor:$y_scale, Tensor:$y_zero_point)>;

defvar integerInputs = (ins Tensor:$a, Tensor:$b, TensorOrNone:$a_zero_point, TensorOrNone:$b_zero_point);
defvar quantizedInputs = (ins Tensor:$a, Tensor:$a_scale, Tensor:$a_zero_point, Tensor:$b, Tensor:$b_scale,
                              Tensor:$b_zero_point, Tensor:$y_scale, Tensor:$y_zero_point);

def Onnx_MatMulIntegerOp : Composite<"MatMulInteger", "A matrix product of 8-bit integers, in i32", integerInputs>;
def Onnx_ConvIntegerOp : Composite<"ConvInteger", "A convolution of 8-bit integers, in i32",
    !con(integerInputs, convolutionAttributes)>;
def Onnx_QLinearMatMulOp : Composite<"QLinearMatMul", "A matrix product of quantised tensors", quantizedInputs>;
def Onnx_QLinearConvOp : Composite<"QLinearConv", "A convolution of quantised tensors",
    !con(quantizedInputs, (ins TensorOrNone:$bias), convolutionAttributes)>;
