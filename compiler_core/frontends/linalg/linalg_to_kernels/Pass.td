include "mlir/Pass/PassBase.td"

def LinalgToKernels : Pass<"linalg-to-kernels", "mlir::ModuleOp"> {
  let summary = "Makes a kernel of each linalg.matmul on tensors";
  let description = [{
    It becomes the same `kernel.formula` as an ONNX MatMul, and from there is scheduled, packed and
    lowered in the same way. Its operands must have one element type, of 32 or 64 bits. Dynamic sizes
    that do not fit each other end the run with a message.
  }];
  let dependentDialects = ["mlir::cf::ControlFlowDialect", "mlir::tensor::TensorDialect",
                           "stairwell::kernel::KernelDialect"];
}
