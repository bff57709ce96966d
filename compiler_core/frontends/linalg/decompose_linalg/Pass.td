include "mlir/Pass/PassBase.td"

def DecomposeLinalg : Pass<"decompose-linalg", "mlir::ModuleOp"> {
  let summary = "Rewrites the linalg ops that are not one loop nest";
  let description = [{
    `linalg.softmax` becomes reductions and elementwise ops, and `linalg.pack` and `linalg.unpack`
    become padding, reshapes and a transpose; their tile sizes must be static. Any other op on
    tensors that MLIR cannot bufferize is reported by name.
  }];
  let dependentDialects = [
    "mlir::affine::AffineDialect", "mlir::arith::ArithDialect",
    "mlir::bufferization::BufferizationDialect", "mlir::math::MathDialect",
    "mlir::tensor::TensorDialect"
  ];
}
