include "compiler_core/frontends/onnx/ir/Composite.td"
include "compiler_core/frontends/onnx/ir/OnnxTypes.td"

// A sequence has no buffer. The ops that read one are defined by how it was made.
class SequenceMaker<string mnemonic, string summary, dag inputs> : Onnx_Op<mnemonic, summary, inputs> {
  let results = (outs Onnx_SeqType:$output);
  let rule = "((void)shapes, ::mlir::success())";
}

def Onnx_SequenceEmptyOp : SequenceMaker<"SequenceEmpty", "A sequence of no tensors", (ins OptionalInt:$dtype)>;
def Onnx_SequenceConstructOp : SequenceMaker<"SequenceConstruct", "A sequence of its operands",
    (ins Variadic<Tensor>:$inputs)>;
def Onnx_SplitToSequenceOp : SequenceMaker<"SplitToSequence", "A sequence of a tensor's parts along an axis",
    (ins Tensor:$input, TensorOrNone:$split, IntOr<0>:$axis, IntOr<1>:$keepdims)>;
def Onnx_SequenceInsertOp : SequenceMaker<"SequenceInsert", "A sequence with one more tensor, by default last",
    (ins Onnx_SeqType:$input, Tensor:$tensor, TensorOrNone:$position)>;
def Onnx_SequenceEraseOp : SequenceMaker<"SequenceErase", "A sequence without one tensor, by default its last",
    (ins Onnx_SeqType:$input, TensorOrNone:$position)>;

def Onnx_SequenceAtOp : Composite<"SequenceAt", "One tensor of a sequence",
    (ins Onnx_SeqType:$input, Tensor:$position)>;
def Onnx_SequenceLengthOp : Composite<"SequenceLength", "The number of tensors in a sequence",
    (ins Onnx_SeqType:$input)>;
def Onnx_ConcatFromSequenceOp : Composite<"ConcatFromSequence", "Joins or stacks the tensors of a sequence",
    (ins Onnx_SeqType:$input, SI64Attr:$axis, IntOr<0>:$new_axis)>;

// These two are not ONNX's. They last only while onnx-decompose runs.
def Onnx_PackSequenceOp : Composite<"PackSequence", "A sequence as two vectors, which can leave a subgraph",
    (ins Onnx_SeqType:$input, AnyTypeOf<[Onnx_SeqType, NoneType]>:$prefix),
    (outs Tensor:$elements, Tensor:$layout)> {
  let description = [{
    `elements` has the elements of one tensor after another, and `layout` each tensor's count and sizes.
    If the sequence was made by appending to `prefix`, that part is left out.
  }];
}
def Onnx_UnpackSequenceOp : SequenceMaker<"UnpackSequence", "A sequence with the tensors of a packed one appended",
    (ins AnyTypeOf<[Onnx_SeqType, NoneType]>:$prefix, Tensor:$elements, Tensor:$layout, TensorOrNone:$sizes)> {
  let description = "`sizes` are those that all the packed tensors have, with -1 where they may differ.";
}
