include "compiler_core/frontends/onnx/ir/OnnxBase.td"

class ActivationOp<string mnemonic, string summary, dag attributes = (ins), string accepted = "Floats">
    : Onnx_ElementwiseOp<mnemonic, summary, accepted, !con((ins Tensor:$X), attributes)>;

def Onnx_CeluOp : ActivationOp<"Celu", "x, or alpha * (exp(x / alpha) - 1) below zero",
    (ins FloatOr<"1.0">:$alpha)>;
def Onnx_EluOp : ActivationOp<"Elu", "x, or alpha * (exp(x) - 1) below zero", (ins FloatOr<"1.0">:$alpha)>;
def Onnx_GeluOp : ActivationOp<"Gelu", "x times the normal distribution function of x",
    (ins StringOr<"none">:$approximate)>;
def Onnx_HardSigmoidOp : ActivationOp<"HardSigmoid", "alpha * x + beta, held between 0 and 1",
    (ins FloatOr<"0.2f">:$alpha, FloatOr<"0.5">:$beta)>;
def Onnx_HardSwishOp : ActivationOp<"HardSwish", "x times x / 6 + 0.5, the latter held between 0 and 1">;
def Onnx_LeakyReluOp : ActivationOp<"LeakyRelu", "x, or alpha * x below zero", (ins FloatOr<"0.01f">:$alpha)>;
def Onnx_MishOp : ActivationOp<"Mish", "x times the tanh of its softplus">;
def Onnx_ReluOp : ActivationOp<"Relu", "x, or 0 below zero", (ins), "Numbers">;
def Onnx_SeluOp : ActivationOp<"Selu", "gamma times Elu",
    (ins FloatOr<"1.67326319217681884765625">:$alpha, FloatOr<"1.05070102214813232421875">:$gamma)>;
def Onnx_ShrinkOp : ActivationOp<"Shrink", "0 within lambd of zero; otherwise x moved toward zero by bias",
    (ins FloatOr<"0.0">:$bias, FloatOr<"0.5">:$lambd), "Numbers">;
def Onnx_SigmoidOp : ActivationOp<"Sigmoid", "The logistic function">;
def Onnx_SoftplusOp : ActivationOp<"Softplus", "The logarithm of 1 + exp(x), without overflow">;
def Onnx_SoftsignOp : ActivationOp<"Softsign", "x divided by 1 + |x|">;
def Onnx_SwishOp : ActivationOp<"Swish", "x times the sigmoid of alpha * x", (ins FloatOr<"1.0">:$alpha)>;
def Onnx_ThresholdedReluOp : ActivationOp<"ThresholdedRelu", "x, or 0 up to alpha", (ins FloatOr<"1.0">:$alpha)>;
