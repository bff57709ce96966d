include "compiler_core/frontends/onnx/ir/Composite.td"

def Onnx_ResizeOp : Composite<"Resize", "Resamples by nearest, linear or cubic interpolation",
    (ins Tensor:$X, TensorOrNone:$roi, TensorOrNone:$scales, TensorOrNone:$sizes, IntOr<0>:$antialias,
         OptionalInts:$axes, StringOr<"half_pixel">:$coordinate_transformation_mode,
         FloatOr<"-0.75">:$cubic_coeff_a, IntOr<0>:$exclude_outside, FloatOr<"0.0">:$extrapolation_value,
         StringOr<"stretch">:$keep_aspect_ratio_policy, StringOr<"nearest">:$mode,
         StringOr<"round_prefer_floor">:$nearest_mode)> {
  let description = "Besides ONNX's nearest modes there is `ceil_if_shrinking`, that of opset 10.";
}
def Onnx_GridSampleOp : Composite<"GridSample", "Interpolates an image at the points of a grid",
    (ins Tensor:$X, Tensor:$grid, IntOr<0>:$align_corners, StringOr<"linear">:$mode,
         StringOr<"zeros">:$padding_mode)>;
def Onnx_AffineGridOp : Composite<"AffineGrid", "The grid of points that affine maps give",
    (ins Tensor:$theta, Tensor:$size, IntOr<0>:$align_corners)>;
def Onnx_RoiAlignOp : Composite<"RoiAlign", "Pools each region of interest to one size",
    (ins Tensor:$X, Tensor:$rois, Tensor:$batch_indices,
         StringOr<"half_pixel">:$coordinate_transformation_mode, StringOr<"avg">:$mode,
         IntOr<1>:$output_height, IntOr<1>:$output_width, IntOr<0>:$sampling_ratio,
         FloatOr<"1.0">:$spatial_scale)>;
def Onnx_DeformConvOp : Composite<"DeformConv", "A convolution whose taps are moved by offsets",
    !con((ins Tensor:$X, Tensor:$W, Tensor:$offset, TensorOrNone:$B, TensorOrNone:$mask,
              IntOr<1>:$group, IntOr<1>:$offset_group), slidingAttributes)>;

def Onnx_STFTOp : Composite<"STFT", "The Fourier transform of each frame of a signal",
    (ins Tensor:$signal, Tensor:$frame_step, TensorOrNone:$window, TensorOrNone:$frame_length,
         IntOr<1>:$onesided)>;
def Onnx_MelWeightMatrixOp : Composite<"MelWeightMatrix", "Triangular filters from frequencies to mel bands",
    (ins Tensor:$num_mel_bins, Tensor:$dft_length, Tensor:$sample_rate, Tensor:$lower_edge_hertz,
         Tensor:$upper_edge_hertz, IntOr<1>:$output_datatype)>;

class CosineWindow<string name> : Composite<name # "Window", "The " # name # " window",
    (ins Tensor:$size, IntOr<1>:$output_datatype, IntOr<1>:$periodic)>;

def Onnx_BlackmanWindowOp : CosineWindow<"Blackman">;
def Onnx_HammingWindowOp : CosineWindow<"Hamming">;
def Onnx_HannWindowOp : CosineWindow<"Hann">;

class RandomOp<string mnemonic, string summary, dag inputs>
    : Composite<mnemonic, summary, !con(inputs, (ins OptionalInt:$dtype, OptionalFloat:$seed))>;

defvar normal = (ins FloatOr<"0.0">:$mean, FloatOr<"1.0">:$scale);
defvar uniform = (ins FloatOr<"1.0">:$high, FloatOr<"0.0">:$low);

def Onnx_RandomNormalOp : RandomOp<"RandomNormal", "Normally distributed values",
    !con((ins I64ArrayAttr:$shape), normal)>;
def Onnx_RandomNormalLikeOp : RandomOp<"RandomNormalLike", "Normally distributed values in a tensor's shape",
    !con((ins Tensor:$input), normal)>;
def Onnx_RandomUniformOp : RandomOp<"RandomUniform", "Uniformly distributed values",
    !con((ins I64ArrayAttr:$shape), uniform)>;
def Onnx_RandomUniformLikeOp : RandomOp<"RandomUniformLike", "Uniformly distributed values in a tensor's shape",
    !con((ins Tensor:$input), uniform)>;
def Onnx_BernoulliOp : RandomOp<"Bernoulli", "1 with each element's probability, otherwise 0", (ins Tensor:$input)>;
def Onnx_MultinomialOp : RandomOp<"Multinomial", "Classes drawn by their log-probabilities",
    (ins Tensor:$input, IntOr<1>:$sample_size)>;
def Onnx_DropoutOp : Composite<"Dropout", "Its operand or, in training, a random part of it",
    (ins Tensor:$data, TensorOrNone:$ratio, TensorOrNone:$training_mode, OptionalInt:$seed),
    (outs Tensor:$output, TensorOrNone:$mask)>;
