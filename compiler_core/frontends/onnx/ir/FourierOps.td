include "compiler_core/frontends/onnx/ir/OnnxBase.td"

def Onnx_DFTOp : Onnx_Op<"DFT", "The discrete Fourier transform along an axis",
    (ins Tensor:$input, TensorOrNone:$dft_length, TensorOrNone:$axis, IntOr<0>:$inverse, IntOr<0>:$onesided)>;
