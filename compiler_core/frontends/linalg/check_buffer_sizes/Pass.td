include "mlir/Pass/PassBase.td"

def CheckBufferSizes : Pass<"check-buffer-sizes", "mlir::ModuleOp"> {
  let summary = "Ends the run where dynamic sizes do not fit a linalg op, a copy or a view";
  let description = [{
    Adds a run-time check to each `linalg` op, and each `memref.copy`, `cast`,
    `subview`, `expand_shape` and `reshape`, that the verifier could not judge. The message names
    the op and its line. Single loads and stores are not checked.
  }];
  let dependentDialects = [
    "mlir::affine::AffineDialect", "mlir::arith::ArithDialect", "mlir::cf::ControlFlowDialect",
    "mlir::index::IndexDialect", "mlir::memref::MemRefDialect", "mlir::scf::SCFDialect"
  ];
}
