include "compiler_core/frontends/onnx/ir/Composite.td"

// The ops of the domain com.microsoft.
class MicrosoftOp<string name, string summary, dag inputs, dag outputs = (outs Tensor:$output)>
    : Composite<"microsoft." # name, summary, inputs, outputs>;

def Onnx_BiasGeluOp : MicrosoftOp<"BiasGelu", "Gelu of x + bias", (ins Tensor:$x, Tensor:$bias)>;
def Onnx_FastGeluOp : MicrosoftOp<"FastGelu", "Gelu of x + bias, approximated with tanh",
    (ins Tensor:$x, TensorOrNone:$bias)>;
def Onnx_QuickGeluOp : MicrosoftOp<"QuickGelu", "x * sigmoid(alpha * x)",
    (ins Tensor:$x, FloatOr<"1.702f">:$alpha)>;

defvar skipInputs = (ins Tensor:$input, Tensor:$skip, Tensor:$gamma, FloatOr<"1e-12f">:$epsilon);
defvar skipOutputs = (outs Tensor:$output, TensorOrNone:$mean, TensorOrNone:$inv_std_var, TensorOrNone:$sum);
def Onnx_SkipLayerNormalizationOp : MicrosoftOp<"SkipLayerNormalization",
    "LayerNormalization of input + skip + bias",
    !con(skipInputs, (ins TensorOrNone:$beta, TensorOrNone:$bias)), skipOutputs>;
def Onnx_SkipSimplifiedLayerNormalizationOp : MicrosoftOp<"SkipSimplifiedLayerNormalization",
    "RMSNormalization of input + skip + bias", !con(skipInputs, (ins TensorOrNone:$bias)), skipOutputs>;
def Onnx_EmbedLayerNormalizationOp : MicrosoftOp<"EmbedLayerNormalization",
    "LayerNormalization of the embeddings of words, positions and segments",
    (ins Tensor:$input_ids, TensorOrNone:$segment_ids, Tensor:$word_embedding, Tensor:$position_embedding,
         TensorOrNone:$segment_embedding, Tensor:$gamma, Tensor:$beta, TensorOrNone:$mask,
         TensorOrNone:$position_ids, FloatOr<"1e-12f">:$epsilon, OptionalInt:$mask_index_type),
    (outs Tensor:$output, TensorOrNone:$mask_index, TensorOrNone:$embedding_sum)>;

defvar transposes = (ins FloatOr<"1.0">:$alpha, IntOr<0>:$transA, IntOr<0>:$transB);
def Onnx_FusedConvOp : MicrosoftOp<"FusedConv", "An activation of Conv + Z",
    !con((ins Tensor:$X, Tensor:$W, TensorOrNone:$B, TensorOrNone:$Z, StringOr<"">:$activation,
              OptionalAttr<F32ArrayAttr>:$activation_params), convolutionAttributes)>;
def Onnx_FusedGemmOp : MicrosoftOp<"FusedGemm", "An activation of Gemm",
    !con((ins Tensor:$A, Tensor:$B, TensorOrNone:$C, FloatOr<"1.0">:$beta, StringOr<"">:$activation,
              OptionalFloat:$activation_alpha, OptionalFloat:$activation_beta,
              OptionalFloat:$activation_gamma), transposes)>;
def Onnx_FusedMatMulOp : MicrosoftOp<"FusedMatMul", "alpha * A * B, with A and B possibly transposed",
    !con((ins Tensor:$A, Tensor:$B, IntOr<0>:$transBatchA, IntOr<0>:$transBatchB), transposes)>;

defvar heads = (ins SI64Attr:$num_heads, FloatOr<"0.0">:$scale);
defvar paddedHeads = !con(heads, (ins FloatOr<"-10000.0">:$mask_filter_value, IntOr<0>:$unidirectional));
defvar cachedOutputs = (outs Tensor:$output, TensorOrNone:$present_key, TensorOrNone:$present_value);
def Onnx_MicrosoftAttentionOp : MicrosoftOp<"Attention", "Self-attention, with its three projections",
    !con((ins Tensor:$input, Tensor:$weights, TensorOrNone:$bias, TensorOrNone:$mask_index,
              TensorOrNone:$past, TensorOrNone:$attention_bias, OptionalInts:$qkv_hidden_sizes,
              IntOr<0>:$do_rotary, OptionalInt:$rotary_embedding_dim,
              IntOr<0>:$past_present_share_buffer), paddedHeads),
    (outs Tensor:$output, TensorOrNone:$present)>;
def Onnx_MultiHeadAttentionOp : MicrosoftOp<"MultiHeadAttention", "Attention with biases and a padding mask",
    !con((ins Tensor:$query, TensorOrNone:$key, TensorOrNone:$value, TensorOrNone:$bias,
              TensorOrNone:$key_padding_mask, TensorOrNone:$attention_bias, TensorOrNone:$past_key,
              TensorOrNone:$past_value), paddedHeads), cachedOutputs>;
def Onnx_GroupQueryAttentionOp : MicrosoftOp<"GroupQueryAttention",
    "Causal attention with grouped heads, rotary positions and a cache",
    !con((ins Tensor:$query, TensorOrNone:$key, TensorOrNone:$value, TensorOrNone:$past_key,
              TensorOrNone:$past_value, Tensor:$seqlens_k, Tensor:$total_sequence_length,
              TensorOrNone:$cos_cache, TensorOrNone:$sin_cache, TensorOrNone:$position_ids,
              TensorOrNone:$attention_bias, SI64Attr:$kv_num_heads, FloatOr<"0.0">:$softcap,
              IntOr<-1>:$local_window_size, IntOr<0>:$do_rotary, IntOr<0>:$rotary_interleaved,
              OptionalInt:$smooth_softmax, IntOr<1>:$causal), heads), cachedOutputs>;
def Onnx_MicrosoftRotaryEmbeddingOp : MicrosoftOp<"RotaryEmbedding", "Rotates pairs of features by their position",
    (ins Tensor:$input, Tensor:$position_ids, Tensor:$cos_cache, Tensor:$sin_cache, IntOr<0>:$interleaved,
         IntOr<0>:$num_heads, IntOr<0>:$rotary_embedding_dim, IntOr<0>:$is_packed_batching,
         FloatOr<"1.0">:$scale)>;

def Onnx_MatMulNBitsOp : MicrosoftOp<"MatMulNBits", "A matrix product with weights of a few bits, scaled in blocks",
    (ins Tensor:$A, Tensor:$B, Tensor:$scales, TensorOrNone:$zero_points, TensorOrNone:$g_idx,
         TensorOrNone:$bias, SI64Attr:$K, SI64Attr:$N, IntOr<4>:$bits, SI64Attr:$block_size,
         IntOr<0>:$accuracy_level, IntOr<0>:$weight_prepacked)>;
def Onnx_GatherBlockQuantizedOp : MicrosoftOp<"GatherBlockQuantized", "Rows of a table of a few bits, scaled in blocks",
    (ins Tensor:$data, Tensor:$indices, Tensor:$scales, TensorOrNone:$zero_points, IntOr<4>:$bits,
         IntOr<128>:$block_size, IntOr<0>:$gather_axis, IntOr<1>:$quantize_axis)>;

def Onnx_DynamicQuantizeMatMulOp : MicrosoftOp<"DynamicQuantizeMatMul",
    "Quantises A by its own range, and multiplies it with quantised weights",
    (ins Tensor:$A, Tensor:$B, Tensor:$b_scale, TensorOrNone:$b_zero_point, TensorOrNone:$bias)>;
def Onnx_MatMulIntegerToFloatOp : MicrosoftOp<"MatMulIntegerToFloat", "MatMulInteger, scaled and with a bias",
    (ins Tensor:$A, Tensor:$B, Tensor:$a_scale, Tensor:$b_scale, TensorOrNone:$a_zero_point,
         TensorOrNone:$b_zero_point, TensorOrNone:$bias)>;

defvar quantizedA = (ins Tensor:$A, Tensor:$a_scale, TensorOrNone:$a_zero_point);
defvar quantizedB = (ins Tensor:$B, Tensor:$b_scale, TensorOrNone:$b_zero_point);
defvar resultScale = (ins Tensor:$y_scale, TensorOrNone:$y_zero_point);
class QLinearOp<string name, dag more>
    : MicrosoftOp<"QLinear" # name, name # " of quantised tensors", !con(quantizedA, more, resultScale)>;
def Onnx_QLinearAddOp : QLinearOp<"Add", quantizedB>;
def Onnx_QLinearMulOp : QLinearOp<"Mul", quantizedB>;
def Onnx_QLinearSigmoidOp : QLinearOp<"Sigmoid", (ins)>;
def Onnx_QLinearLeakyReluOp : QLinearOp<"LeakyRelu", (ins FloatOr<"0.01f">:$alpha)>;
def Onnx_QLinearSoftmaxOp : QLinearOp<"Softmax", (ins IntOr<-1>:$axis, SI64Attr:$opset)>;
def Onnx_QLinearGlobalAveragePoolOp : QLinearOp<"GlobalAveragePool", (ins IntOr<0>:$channels_last)>;
def Onnx_QLinearAveragePoolOp : QLinearOp<"AveragePool",
    (ins IntOr<0>:$channels_last, StringOr<"NOTSET">:$auto_pad, IntOr<0>:$ceil_mode,
         IntOr<0>:$count_include_pad, OptionalInts:$kernel_shape, OptionalInts:$pads, OptionalInts:$strides)>;
def Onnx_QLinearWhereOp : MicrosoftOp<"QLinearWhere", "Where of quantised tensors",
    !con((ins Tensor:$condition), quantizedA, quantizedB, resultScale)>;
def Onnx_QLinearConcatOp : MicrosoftOp<"QLinearConcat", "Concat of quantised tensors",
    (ins Tensor:$y_scale, Tensor:$y_zero_point, Variadic<Tensor>:$inputs, SI64Attr:$axis)>;
def Onnx_QGemmOp : MicrosoftOp<"QGemm", "Gemm of quantised matrices",
    !con(quantizedA, quantizedB,
         (ins TensorOrNone:$C, TensorOrNone:$y_scale, TensorOrNone:$y_zero_point), transposes)>;
