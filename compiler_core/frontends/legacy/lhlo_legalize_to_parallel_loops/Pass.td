include "mlir/Pass/PassBase.td"

def LhloLegalizeToParallelLoops : Pass<"lhlo-legalize-to-parallel-loops", "mlir::ModuleOp"> {
  let summary = "Lowers lmhlo reductions to nested scf.parallel loops";
  let description = [{
    An outer `scf.parallel` runs over the output, and an inner one over the reduced axes or the
    window. The reducer moves into an `scf.reduce`, where it still works on buffers of one element.
    A reduction of several inputs at once, which `scf.reduce` cannot express, gets inner `scf.for`
    loops. Elementwise ops on whole arrays become one `scf.parallel`.

    Sizes that are known only at run time are checked with `krnl.require`.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect", "mlir::math::MathDialect",
                           "mlir::memref::MemRefDialect", "mlir::scf::SCFDialect",
                           "krnl::KrnlDialect"];
}
