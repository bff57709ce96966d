include "mlir/Pass/PassBase.td"

def StablehloToLinalg : Pass<"stablehlo-to-linalg", "mlir::ModuleOp"> {
  let summary = "Has StableHLO's own passes make linalg of it, in JAX or in IREE";
  let description = [{
    Runs `stablehlo-legalize-to-linalg` in the first `python3` on `PATH` that has `jaxlib`, or else
    the input pipeline of `iree-opt`. Weights are not sent there. Nor are the ops that
    `stablehlo-lower-rest` lowers, though their regions are.

    Composites become calls, sharding and barriers go, and products of 16-bit floats are summed in
    f32. A float that does not fit an integer becomes the nearest that does, as in XLA. A custom call
    to a library is refused by name.
  }];
  let dependentDialects = [
    "mlir::affine::AffineDialect", "mlir::arith::ArithDialect", "mlir::cf::ControlFlowDialect",
    "mlir::complex::ComplexDialect", "mlir::linalg::LinalgDialect", "mlir::math::MathDialect",
    "mlir::scf::SCFDialect", "mlir::tensor::TensorDialect"
  ];
}
