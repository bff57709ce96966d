include "compiler_core/frontends/onnx/ir/OnnxBase.td"

class BinaryOp<string mnemonic, string summary, string accepted = "Numbers", dag attributes = (ins)>
    : Onnx_ElementwiseOp<mnemonic, summary, accepted, !con((ins Tensor:$A, Tensor:$B), attributes)>;
class VariadicOp<string mnemonic, string summary, string accepted = "Numbers">
    : Onnx_ElementwiseOp<mnemonic, summary, accepted, (ins Variadic<Tensor>:$inputs)>;

def Onnx_AddOp : BinaryOp<"Add", "Sum">;
def Onnx_SubOp : BinaryOp<"Sub", "Difference">;
def Onnx_MulOp : BinaryOp<"Mul", "Product">;
def Onnx_DivOp : BinaryOp<"Div", "Quotient; integers round toward zero, and give 0 when divided by 0">;
def Onnx_ModOp : BinaryOp<"Mod", "Remainder, with the divisor's sign or, with fmod, the dividend's",
    "Numbers", (ins IntOr<0>:$fmod)>;
def Onnx_PowOp : BinaryOp<"Pow", "Power; the exponent may have another element type">;
def Onnx_PReluOp : BinaryOp<"PRelu", "A, or A * B below zero">;

def Onnx_AndOp : BinaryOp<"And", "Logical and", "Integers">;
def Onnx_OrOp : BinaryOp<"Or", "Logical or", "Integers">;
def Onnx_XorOp : BinaryOp<"Xor", "Logical exclusive or", "Integers">;
def Onnx_BitwiseAndOp : BinaryOp<"BitwiseAnd", "And of each bit", "Integers">;
def Onnx_BitwiseOrOp : BinaryOp<"BitwiseOr", "Or of each bit", "Integers">;
def Onnx_BitwiseXorOp : BinaryOp<"BitwiseXor", "Exclusive or of each bit", "Integers">;
def Onnx_BitShiftOp : BinaryOp<"BitShift", "Shifts bits LEFT or RIGHT", "Integers", (ins StrAttr:$direction)>;

def Onnx_EqualOp : BinaryOp<"Equal", "A == B", "Anything">;
def Onnx_GreaterOp : BinaryOp<"Greater", "A > B">;
def Onnx_GreaterOrEqualOp : BinaryOp<"GreaterOrEqual", "A >= B">;
def Onnx_LessOp : BinaryOp<"Less", "A < B">;
def Onnx_LessOrEqualOp : BinaryOp<"LessOrEqual", "A <= B">;

def Onnx_MaxOp : VariadicOp<"Max", "The largest operand, or NaN if one is", "Anything">;
def Onnx_MeanOp : VariadicOp<"Mean", "The mean of the operands", "Floats">;
def Onnx_MinOp : VariadicOp<"Min", "The smallest operand, or NaN if one is", "Anything">;
def Onnx_SumOp : VariadicOp<"Sum", "The sum of the operands">;

def Onnx_ClipOp : Onnx_ElementwiseOp<"Clip", "Holds values between min and max", "Numbers",
    (ins Tensor:$input, TensorOrNone:$min, TensorOrNone:$max)>;
def Onnx_WhereOp : Onnx_ElementwiseOp<"Where", "X where the condition holds, otherwise Y", "Bits",
    (ins Tensor:$condition, Tensor:$X, Tensor:$Y)>;
