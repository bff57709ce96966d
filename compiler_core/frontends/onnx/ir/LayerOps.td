include "compiler_core/frontends/onnx/ir/Composite.td"

def Onnx_GemmOp : Composite<"Gemm", "alpha * A * B + beta * C, with A and B possibly transposed",
    (ins Tensor:$A, Tensor:$B, TensorOrNone:$C, FloatOr<"1.0">:$alpha, FloatOr<"1.0">:$beta,
         IntOr<0>:$transA, IntOr<0>:$transB)>;
def Onnx_EinsumOp : Composite<"Einsum", "Sums of products, in Einstein's notation",
    (ins Variadic<Tensor>:$inputs, StrAttr:$equation)>;
def Onnx_DetOp : Composite<"Det", "The determinant of each matrix", (ins Tensor:$X)>;
def Onnx_ConvTransposeOp : Composite<"ConvTranspose", "The transpose of a convolution",
    !con((ins Tensor:$X, Tensor:$W, TensorOrNone:$B, OptionalInts:$output_padding,
              OptionalInts:$output_shape), convolutionAttributes)>;

defvar epsilon = (ins FloatOr<"1e-5f">:$epsilon);
defvar batchInputs = !con((ins Tensor:$X, Tensor:$scale, Tensor:$B, Tensor:$mean, Tensor:$var,
                               FloatOr<"0.9f">:$momentum), epsilon);

def Onnx_BatchNormalizationInferenceModeOp : Composite<"BatchNormalizationInferenceMode",
    "Normalises each channel by a given mean and variance", batchInputs>;
def Onnx_BatchNormalizationOp : Composite<"BatchNormalization",
    "Normalises each channel over the batch, as in training", batchInputs,
    (outs Tensor:$Y, TensorOrNone:$running_mean, TensorOrNone:$running_var)>;
def Onnx_InstanceNormalizationOp : Composite<"InstanceNormalization",
    "Normalises each channel of each sample", !con((ins Tensor:$input, Tensor:$scale, Tensor:$B), epsilon)>;
def Onnx_GroupNormalizationOp : Composite<"GroupNormalization", "Normalises each group of channels",
    !con((ins Tensor:$X, Tensor:$scale, Tensor:$bias, SI64Attr:$num_groups, IntOr<1>:$stash_type), epsilon)>;
def Onnx_LayerNormalizationOp : Composite<"LayerNormalization", "Normalises over the axes from `axis` on",
    !con((ins Tensor:$X, Tensor:$Scale, TensorOrNone:$B, IntOr<-1>:$axis, IntOr<1>:$stash_type), epsilon),
    (outs Tensor:$Y, TensorOrNone:$Mean, TensorOrNone:$InvStdDev)>;
def Onnx_RMSNormalizationOp : Composite<"RMSNormalization",
    "Divides by the root mean square over the axes from `axis` on",
    !con((ins Tensor:$X, Tensor:$scale, IntOr<-1>:$axis, IntOr<1>:$stash_type), epsilon)>;
def Onnx_LpNormalizationOp : Composite<"LpNormalization", "Divides by the norm along an axis",
    (ins Tensor:$input, IntOr<-1>:$axis, IntOr<2>:$p)>;
def Onnx_MeanVarianceNormalizationOp : Composite<"MeanVarianceNormalization",
    "Gives mean 0 and variance 1 over axes", (ins Tensor:$X, OptionalInts:$axes)>;
def Onnx_LRNOp : Composite<"LRN", "Normalises by the squares in neighbouring channels",
    (ins Tensor:$X, FloatOr<"1e-4f">:$alpha, FloatOr<"0.75">:$beta, FloatOr<"1.0">:$bias, SI64Attr:$size)>;

def Onnx_AttentionOp : Composite<"Attention", "Scaled dot-product attention, with masks and a cache",
    (ins Tensor:$Q, Tensor:$K, Tensor:$V, TensorOrNone:$attn_mask, TensorOrNone:$past_key,
         TensorOrNone:$past_value, TensorOrNone:$nonpad_kv_seqlen, IntOr<0>:$is_causal,
         OptionalInt:$kv_num_heads, OptionalInt:$q_num_heads, IntOr<0>:$qk_matmul_output_mode,
         OptionalFloat:$scale, FloatOr<"0.0">:$softcap, OptionalInt:$softmax_precision),
    (outs Tensor:$Y, TensorOrNone:$present_key, TensorOrNone:$present_value,
          TensorOrNone:$qk_matmul_output)>;
def Onnx_RotaryEmbeddingOp : Composite<"RotaryEmbedding", "Rotates pairs of features by their position",
    (ins Tensor:$X, Tensor:$cos_cache, Tensor:$sin_cache, TensorOrNone:$position_ids,
         IntOr<0>:$interleaved, OptionalInt:$num_heads, IntOr<0>:$rotary_embedding_dim)>;

defvar recurrentInputs =
    (ins Tensor:$X, Tensor:$W, Tensor:$R, TensorOrNone:$B, TensorOrNone:$sequence_lens,
         TensorOrNone:$initial_h, OptionalAttr<F32ArrayAttr>:$activation_alpha,
         OptionalAttr<F32ArrayAttr>:$activation_beta, OptionalAttr<StrArrayAttr>:$activations,
         OptionalFloat:$clip, StringOr<"forward">:$direction, OptionalInt:$hidden_size, IntOr<0>:$layout);
defvar recurrentOutputs = (outs TensorOrNone:$Y, TensorOrNone:$Y_h);

def Onnx_RNNOp : Composite<"RNN", "A plain recurrent layer", recurrentInputs, recurrentOutputs>;
def Onnx_GRUOp : Composite<"GRU", "A layer of gated recurrent units",
    !con(recurrentInputs, (ins IntOr<0>:$linear_before_reset)), recurrentOutputs>;
def Onnx_LSTMOp : Composite<"LSTM", "A layer of long short-term memory",
    !con(recurrentInputs, (ins TensorOrNone:$initial_c, TensorOrNone:$P, IntOr<0>:$input_forget)),
    !con(recurrentOutputs, (outs TensorOrNone:$Y_c))>;

defvar lossInputs = (ins Tensor:$input, Tensor:$target, TensorOrNone:$weight,
                         OptionalInt:$ignore_index, StringOr<"mean">:$reduction);

def Onnx_NegativeLogLikelihoodLossOp : Composite<"NegativeLogLikelihoodLoss",
    "Minus the log-probability of each target", lossInputs>;
def Onnx_SoftmaxCrossEntropyLossOp : Composite<"SoftmaxCrossEntropyLoss",
    "The cross entropy of scores and targets", lossInputs, (outs Tensor:$output, TensorOrNone:$log_prob)>;
