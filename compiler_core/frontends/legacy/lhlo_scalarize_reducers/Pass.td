include "mlir/Pass/PassBase.td"

def LhloScalarizeReducers : Pass<"lhlo-scalarize-reducers", "mlir::ModuleOp"> {
  let summary = "Turns the one-element buffers of reducers into registers";
  let description = [{
    Replaces each lmhlo elementwise op on buffers of rank 0 by arithmetic, and then each such buffer
    by the values that are stored in it. A buffer stays if it is written in a nested region or used
    by any other op.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect", "mlir::math::MathDialect",
                           "mlir::memref::MemRefDialect"];
}
