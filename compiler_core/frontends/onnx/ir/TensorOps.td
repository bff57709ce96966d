include "compiler_core/frontends/onnx/ir/Composite.td"

class CompoundReduction<string mnemonic, string summary> : Composite<mnemonic, summary,
    (ins Tensor:$data, TensorOrNone:$axes, IntOr<1>:$keepdims, IntOr<0>:$noop_with_empty_axes)>;

def Onnx_ReduceL1Op : CompoundReduction<"ReduceL1", "The sum of absolute values along axes">;
def Onnx_ReduceL2Op : CompoundReduction<"ReduceL2", "The Euclidean norm along axes">;
def Onnx_ReduceLogSumOp : CompoundReduction<"ReduceLogSum", "The logarithm of the sum along axes">;
def Onnx_ReduceLogSumExpOp : CompoundReduction<"ReduceLogSumExp",
    "The logarithm of the sum of exponentials along axes, without overflow">;
def Onnx_ReduceSumSquareOp : CompoundReduction<"ReduceSumSquare", "The sum of squares along axes">;

def Onnx_LogSoftmaxOp : Composite<"LogSoftmax", "The logarithm of Softmax, without underflow",
    (ins Tensor:$input, IntOr<-1>:$axis)>;
def Onnx_HardmaxOp : Composite<"Hardmax", "1 at the first largest value along an axis, otherwise 0",
    (ins Tensor:$input, IntOr<-1>:$axis)>;
def Onnx_SoftmaxV11Op : Composite<"SoftmaxV11", "Softmax over all axes from `axis` on",
    (ins Tensor:$input, IntOr<1>:$axis)>;

def Onnx_GlobalAveragePoolOp : Composite<"GlobalAveragePool", "The mean of each channel", (ins Tensor:$X)>;
def Onnx_GlobalMaxPoolOp : Composite<"GlobalMaxPool", "The largest value of each channel", (ins Tensor:$X)>;
def Onnx_GlobalLpPoolOp : Composite<"GlobalLpPool", "The norm of each channel", (ins Tensor:$X, IntOr<2>:$p)>;
def Onnx_LpPoolOp : Composite<"LpPool", "The norm of each window",
    !con((ins Tensor:$X, StringOr<"NOTSET">:$auto_pad, IntOr<0>:$ceil_mode, IntOr<2>:$p), slidingAttributes)>;
def Onnx_MaxUnpoolOp : Composite<"MaxUnpool", "Puts values back where MaxPool found them",
    (ins Tensor:$X, Tensor:$I, TensorOrNone:$output_shape, I64ArrayAttr:$kernel_shape,
         OptionalInts:$pads, OptionalInts:$strides)>;

def Onnx_CastLikeOp : Composite<"CastLike", "Converts to the element type of another tensor",
    (ins Tensor:$input, Tensor:$target_type, IntOr<1>:$saturate)>;
def Onnx_SizeOp : Composite<"Size", "The number of elements", (ins Tensor:$data)>;
def Onnx_SplitOp : Composite<"Split", "Cuts a tensor into parts along an axis",
    (ins Tensor:$input, TensorOrNone:$split, IntOr<0>:$axis, OptionalInt:$num_outputs),
    (outs Variadic<Tensor>:$outputs)>;
def Onnx_TileOp : Composite<"Tile", "Repeats a tensor along each axis", (ins Tensor:$input, Tensor:$repeats)>;
def Onnx_DepthToSpaceOp : Composite<"DepthToSpace", "Moves channels into blocks of pixels",
    (ins Tensor:$input, SI64Attr:$blocksize, StringOr<"DCR">:$mode)>;
def Onnx_SpaceToDepthOp : Composite<"SpaceToDepth", "Moves blocks of pixels into channels",
    (ins Tensor:$input, SI64Attr:$blocksize)>;
def Onnx_CenterCropPadOp : Composite<"CenterCropPad", "Crops or pads to a shape, about the centre",
    (ins Tensor:$input_data, Tensor:$shape, OptionalInts:$axes)>;

def Onnx_TriluOp : Composite<"Trilu", "The upper or lower triangle of each matrix",
    (ins Tensor:$input, TensorOrNone:$k, IntOr<1>:$upper)>;
def Onnx_EyeLikeOp : Composite<"EyeLike", "A matrix with ones on one diagonal",
    (ins Tensor:$input, OptionalInt:$dtype, IntOr<0>:$k)>;
def Onnx_OneHotOp : Composite<"OneHot", "For each index, a row with one value set",
    (ins Tensor:$indices, Tensor:$depth, Tensor:$values, IntOr<-1>:$axis)>;
def Onnx_CompressOp : Composite<"Compress", "The slices for which a condition holds",
    (ins Tensor:$input, Tensor:$condition, OptionalInt:$axis)>;
def Onnx_ReverseSequenceOp : Composite<"ReverseSequence", "Reverses the start of each sequence in a batch",
    (ins Tensor:$input, Tensor:$sequence_lens, IntOr<1>:$batch_axis, IntOr<0>:$time_axis)>;
def Onnx_TensorScatterOp : Composite<"TensorScatter", "Writes new positions into a cache",
    (ins Tensor:$past_cache, Tensor:$update, TensorOrNone:$write_indices, IntOr<-2>:$axis,
         StringOr<"linear">:$mode)>;
def Onnx_UniqueOp : Composite<"Unique", "The distinct elements or slices, with where and how often they occur",
    (ins Tensor:$X, OptionalInt:$axis, IntOr<1>:$sorted),
    (outs Tensor:$Y, TensorOrNone:$indices, TensorOrNone:$inverse_indices, TensorOrNone:$counts)>;
