include "mlir/Pass/PassBase.td"

def LinalgLiftBuffers : Pass<"linalg-lift-buffers", "mlir::ModuleOp"> {
  let summary = "Restates linalg ops on memrefs as ops on tensors, so that they can be kernels";
  let description = [{
    Each reads its buffers as tensors, and its result is put back into its buffer. A buffer that only
    passes values between such ops disappears, so those can fuse. Ops inside loops, and on buffers
    with strides, stay as they are.
  }];
  let dependentDialects = ["mlir::bufferization::BufferizationDialect", "mlir::tensor::TensorDialect"];
}
