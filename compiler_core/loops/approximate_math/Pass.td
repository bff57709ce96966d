include "mlir/Pass/PassBase.td"

def ApproximateMath : Pass<"approximate-math", "mlir::ModuleOp"> {
  let summary = "Replaces functions of f32 vectors by polynomials";
  let description = [{
    A call of the C library for each lane would undo the vectors. `exp`, `expm1`, `log`, `log1p`,
    `tanh`, `erf`, `sin`, `cos`, `sinh` and `cosh` become polynomials whose relative error is below
    1e-6. NaN and infinities give what the C library gives. An exponential below 1.2e-38 becomes 0.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect", "mlir::math::MathDialect",
                           "mlir::scf::SCFDialect", "mlir::vector::VectorDialect"];
}
