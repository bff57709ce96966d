#ifndef STAIRWELL_ONNX_INTERFACES
#define STAIRWELL_ONNX_INTERFACES

include "mlir/IR/OpBase.td"

def ShapeRule : OpInterface<"ShapeRule"> {
  let cppNamespace = "::stairwell::onnx";
  let description = "An ONNX operator, whose one rule gives both static types and run-time sizes.";
  let methods = [
    InterfaceMethod<[{
      Gives the results their shapes with `Shapes::set`, and states what the operands must meet with
      `Shapes::require`. It is called only when the rank of every operand is known.
    }], "::llvm::LogicalResult", "inferShapes", (ins "::stairwell::onnx::Shapes &":$shapes)>,
    StaticInterfaceMethod<"What the op's definition says of it.", "::stairwell::onnx::Signature",
                          "signature">
  ];
}

#endif
