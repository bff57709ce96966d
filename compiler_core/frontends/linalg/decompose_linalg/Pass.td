include "mlir/Pass/PassBase.td"

def DecomposeLinalg : Pass<"decompose-linalg", "mlir::ModuleOp"> {
  let summary = "Rewrites the linalg ops that are not one loop nest";
  let description = [{
    `linalg.softmax` becomes reductions and elementwise ops, and `linalg.pack` and `linalg.unpack`
    become padding, reshapes and a transpose; their tile sizes must be static. `tensor.gather` and
    `tensor.generate` become `linalg.generic`, and an op on 0-d tensors becomes its body. Any other op on
    tensors that MLIR cannot bufferize is reported by name.
  }];
  let dependentDialects = [
    "mlir::affine::AffineDialect", "mlir::arith::ArithDialect",
    "mlir::bufferization::BufferizationDialect", "mlir::linalg::LinalgDialect",
    "mlir::math::MathDialect",
    "mlir::tensor::TensorDialect"
  ];
}
