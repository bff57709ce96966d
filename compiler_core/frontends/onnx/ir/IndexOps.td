include "compiler_core/frontends/onnx/ir/OnnxBase.td"

def Onnx_GatherElementsOp : Onnx_Op<"GatherElements", "Picks single elements along an axis by index",
    (ins Tensor:$data, Tensor:$indices, IntOr<0>:$axis)>;
def Onnx_GatherNDOp : Onnx_Op<"GatherND", "Picks slices by tuples of indices",
    (ins Tensor:$data, Tensor:$indices, IntOr<0>:$batch_dims)>;

defvar scatterInputs = (ins Tensor:$data, Tensor:$indices, Tensor:$updates, StringOr<"none">:$reduction);

def Onnx_ScatterElementsOp : Onnx_Op<"ScatterElements", "Updates single elements along an axis by index",
    !con(scatterInputs, (ins IntOr<0>:$axis))>;
def Onnx_ScatterNDOp : Onnx_Op<"ScatterND", "Updates slices by tuples of indices", scatterInputs>;
def Onnx_Col2ImOp : Onnx_Op<"Col2Im", "Adds sliding blocks up into an image",
    (ins Tensor:$input, Tensor:$image_shape, Tensor:$block_shape, OptionalInts:$dilations,
         OptionalInts:$pads, OptionalInts:$strides)>;

class CumulativeOp<string mnemonic, string summary> : Onnx_Op<mnemonic, summary,
    (ins Tensor:$x, Tensor:$axis, IntOr<0>:$exclusive, IntOr<0>:$reverse)> {
  let rule = "inferCumulative(*this, shapes)";
}

def Onnx_CumSumOp : CumulativeOp<"CumSum", "Running sums along an axis">;
def Onnx_CumProdOp : CumulativeOp<"CumProd", "Running products along an axis">;

def Onnx_TopKOp : Onnx_Op<"TopK", "The K largest or smallest values along an axis, in order",
    (ins Tensor:$X, Tensor:$K, IntOr<-1>:$axis, IntOr<1>:$largest, IntOr<1>:$sorted)> {
  let description = "Of equal values the earlier comes first. NaN is larger than any number.";
  let results = (outs TensorOrNone:$values, TensorOrNone:$indices);
}
def Onnx_NonZeroOp : Onnx_Op<"NonZero", "The coordinates of the elements that are not zero", (ins Tensor:$X)>;
def Onnx_NonMaxSuppressionOp : Onnx_Op<"NonMaxSuppression", "The best boxes that do not overlap a better one",
    (ins Tensor:$boxes, Tensor:$scores, TensorOrNone:$max_output_boxes_per_class,
         TensorOrNone:$iou_threshold, TensorOrNone:$score_threshold, IntOr<0>:$center_point_box)>;
