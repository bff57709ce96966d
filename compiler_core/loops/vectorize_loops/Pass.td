include "mlir/Pass/PassBase.td"

def VectorizeLoops : Pass<"vectorize-marked-loops", "mlir::ModuleOp"> {
  let summary = "Runs the iterations of marked loops side by side, in vector lanes";
  let description = [{
    Acts on each `affine.for` and `scf.for` with the attribute `krnl.vectorize = N`. N iterations
    become one, and a last, masked iteration takes the rest. Loads and stores become vector loads
    and stores where lanes are adjacent in memory, and gathers and scatters elsewhere. Inner loops
    and conditions stay as they are and carry vectors. A sum, product, minimum or maximum that the
    loop carries is kept for each lane and combined afterwards, which changes the order of a
    floating-point sum.

    A loop whose iterations may depend on each other stays scalar, with a remark that says why.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect", "mlir::memref::MemRefDialect",
                           "mlir::scf::SCFDialect", "mlir::vector::VectorDialect",
                           "krnl::KrnlDialect"];
}
