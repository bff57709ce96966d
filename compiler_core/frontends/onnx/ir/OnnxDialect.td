#ifndef STAIRWELL_ONNX_DIALECT
#define STAIRWELL_ONNX_DIALECT

include "mlir/IR/DialectBase.td"

def Onnx_Dialect : Dialect {
  let name = "onnx";
  let cppNamespace = "::stairwell::onnx";
  let summary = "ONNX operators on tensors";
  let description = [{
    Each operator has one form, that of the newest opset. An absent optional operand is the result
    of `onnx.NoValue`, and an absent optional result has the type `none`. Operators that are not
    defined here may appear in generic form, so that a model which has them can still be browsed.
  }];
  let hasCanonicalizer = 1;
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
    void addOnnxTypes();
    std::optional<ParseOpHook> getParseOperationHook(llvm::StringRef name) const override;
    llvm::unique_function<void(mlir::Operation *, mlir::OpAsmPrinter &)>
    getOperationPrinter(mlir::Operation *op) const override;
  }];
}

#endif
