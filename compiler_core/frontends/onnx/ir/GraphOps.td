include "compiler_core/frontends/onnx/ir/OnnxBase.td"

def Onnx_ConstantOp : Onnx_Op<"Constant", "A tensor known at compile time", (ins ElementsAttr:$value)> {
  let hasCustomAssemblyFormat = 1;
}

def Onnx_NoValueOp : Onnx_Op<"NoValue", "Stands for an absent optional operand", (ins UnitAttr:$value)> {
  let results = (outs NoneType:$none);
  let rule = "((void)shapes, ::mlir::success())";
}

def Onnx_YieldOp : Op<Onnx_Dialect, "Yield", [Pure, Terminator]> {
  let summary = "Ends a region and gives its results";
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}
