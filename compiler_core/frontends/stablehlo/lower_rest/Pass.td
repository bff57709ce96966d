include "mlir/Pass/PassBase.td"

def StablehloLowerRest : Pass<"stablehlo-lower-rest", "mlir::ModuleOp"> {
  let summary = "Lowers the StableHLO ops that its own passes leave";
  let description = [{
    `while`, `if` and `case` become `scf` ops. `scatter`, `select_and_scatter`, `sort`, `top_k` and
    cumulative windows become loops, and `fft` a series of `linalg` ops. All but the first three need
    static sizes.

    As in XLA, a scatter skips a window that is partly outside, and applies the others in order. A
    sort is a stable merge sort. Cumulative sums of floats are carried in f64. A transform whose
    length has a prime factor above 13 is Bluestein's.
  }];
  let dependentDialects = [
    "mlir::arith::ArithDialect", "mlir::complex::ComplexDialect", "mlir::linalg::LinalgDialect",
    "mlir::memref::MemRefDialect", "mlir::scf::SCFDialect", "mlir::tensor::TensorDialect"
  ];
}
