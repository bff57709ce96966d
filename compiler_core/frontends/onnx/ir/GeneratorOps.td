include "compiler_core/frontends/onnx/ir/OnnxBase.td"

def Onnx_ConstantOfShapeOp : Onnx_Op<"ConstantOfShape", "A tensor filled with one value, by default an f32 zero",
    (ins Tensor:$input, OptionalAttr<ElementsAttr>:$value)>;

def Onnx_RangeOp : Onnx_Op<"Range", "Numbers from start up to limit, in steps of delta",
    (ins Tensor:$start, Tensor:$limit, Tensor:$delta)>;

def Onnx_ShapeOp : Onnx_Op<"Shape", "The sizes of a tensor",
    (ins Tensor:$data, OptionalAttr<SI64Attr>:$end, IntOr<0>:$start)>;

def Onnx_SizesOp : Onnx_Op<"Sizes", "A small tensor of formulas over the sizes of other tensors",
    (ins Variadic<Tensor>:$sources, OptionalAttr<StrArrayAttr>:$parts, StrArrayAttr:$values)> {
  let description = [{
    What a chain of shape arithmetic folds to. Each element is a formula of integers, `+`, `-`, `*`,
    `dim(source, axis)`, `element(source, index)`, `floordiv`, `min`, `max`, `broadcast`, `equal`,
    `lessequal` and `select`, where `source` is an operand's position. `part(n)` stands for the nth of
    `parts`, which keeps long formulas from being repeated.
  }];
}

def Onnx_IndexOp : Onnx_Op<"Index", "One such formula, as the index that a kernel takes for a size",
    (ins Variadic<Tensor>:$sources, OptionalAttr<StrArrayAttr>:$parts, StrAttr:$value)> {
  let results = (outs Index:$output);
}
def Onnx_CheckOp : Onnx_Op<"Check", "What a node that has become a kernel requires of its sizes",
    (ins Variadic<Tensor>:$sources, OptionalAttr<StrArrayAttr>:$parts, StrAttr:$value, StrAttr:$node,
         StrAttr:$message), [MemoryEffects<[MemWrite]>]> {
  let description = "Unless the formula holds, the run ends with the message. `node` is the op's name.";
  let results = (outs);
}
def Onnx_RunSeedOp : Onnx_Op<"RunSeed", "The seed of this run's random numbers, as a ui64", (ins)> {
  let description = [{
    Random ops that have no seed of their own mix it in. It is 0 in the workbench, and new for each
    call of an exported model.
  }];
  let rule = "shapes.set(getOutput(), {}, ::mlir::Builder(getContext()).getIntegerType(64, false))";
}
