#ifndef STAIRWELL_ONNX_TYPES
#define STAIRWELL_ONNX_TYPES

include "compiler_core/frontends/onnx/ir/OnnxDialect.td"
include "mlir/IR/AttrTypeBase.td"

class Onnx_Type<string name, string summaryText> : TypeDef<Onnx_Dialect, name> {
  let mnemonic = name;
  let summary = summaryText;
}

class Onnx_ContainerType<string name, string summaryText> : Onnx_Type<name, summaryText> {
  let parameters = (ins "::mlir::Type":$elementType);
  let assemblyFormat = "`<` $elementType `>`";
}

def Onnx_SeqType : Onnx_ContainerType<"Seq", "A list of tensors">;
def Onnx_OptType : Onnx_ContainerType<"Opt", "A value that may be missing">;
def Onnx_StringType : Onnx_Type<"String", "Text, as a tensor's element">;

#endif
