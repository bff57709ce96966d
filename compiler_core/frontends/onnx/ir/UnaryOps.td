include "compiler_core/frontends/onnx/ir/OnnxBase.td"

class UnaryOp<string mnemonic, string summary, string accepted = "Floats", dag attributes = (ins)>
    : Onnx_ElementwiseOp<mnemonic, summary, accepted, !con((ins Tensor:$X), attributes)>;

def Onnx_AbsOp : UnaryOp<"Abs", "Absolute value", "Numbers">;
def Onnx_AcosOp : UnaryOp<"Acos", "Inverse cosine">;
def Onnx_AcoshOp : UnaryOp<"Acosh", "Inverse hyperbolic cosine">;
def Onnx_AsinOp : UnaryOp<"Asin", "Inverse sine">;
def Onnx_AsinhOp : UnaryOp<"Asinh", "Inverse hyperbolic sine">;
def Onnx_AtanOp : UnaryOp<"Atan", "Inverse tangent">;
def Onnx_AtanhOp : UnaryOp<"Atanh", "Inverse hyperbolic tangent">;
def Onnx_BitCastOp : UnaryOp<"BitCast", "The same bits as another element type", "Bits",
    (ins TypeAttr:$to)>;
def Onnx_BitwiseNotOp : UnaryOp<"BitwiseNot", "Inverts every bit", "Integers">;
def Onnx_CastOp : UnaryOp<"Cast", "Converts to another element type", "Bits",
    (ins IntOr<1>:$saturate, TypeAttr:$to)>;
def Onnx_CeilOp : UnaryOp<"Ceil", "Rounds up">;
def Onnx_CosOp : UnaryOp<"Cos", "Cosine">;
def Onnx_CoshOp : UnaryOp<"Cosh", "Hyperbolic cosine">;
def Onnx_ErfOp : UnaryOp<"Erf", "The error function">;
def Onnx_ExpOp : UnaryOp<"Exp", "The exponential function">;
def Onnx_FloorOp : UnaryOp<"Floor", "Rounds down">;
def Onnx_IsInfOp : UnaryOp<"IsInf", "Whether a value is infinite", "Floats",
    (ins IntOr<1>:$detect_negative, IntOr<1>:$detect_positive)>;
def Onnx_IsNaNOp : UnaryOp<"IsNaN", "Whether a value is NaN">;
def Onnx_LogOp : UnaryOp<"Log", "Natural logarithm">;
def Onnx_NegOp : UnaryOp<"Neg", "Negation", "Numbers">;
def Onnx_NotOp : UnaryOp<"Not", "Logical negation", "Integers">;
def Onnx_ReciprocalOp : UnaryOp<"Reciprocal", "1 / x">;
def Onnx_RoundOp : UnaryOp<"Round", "Rounds to the nearest integer, halves to even">;
def Onnx_SignOp : UnaryOp<"Sign", "-1, 0 or 1", "Numbers">;
def Onnx_SinOp : UnaryOp<"Sin", "Sine">;
def Onnx_SinhOp : UnaryOp<"Sinh", "Hyperbolic sine">;
def Onnx_SqrtOp : UnaryOp<"Sqrt", "Square root">;
def Onnx_TanOp : UnaryOp<"Tan", "Tangent">;
def Onnx_TanhOp : UnaryOp<"Tanh", "Hyperbolic tangent">;
