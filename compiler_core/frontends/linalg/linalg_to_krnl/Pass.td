include "mlir/Pass/PassBase.td"

def LinalgToKrnl : Pass<"linalg-to-krnl", "mlir::ModuleOp"> {
  let summary = "Makes krnl loops of the linalg ops that did not become kernels";
  let description = [{
    The parallel loops go outside, and what an op accumulates is carried through the others in
    registers. `schedule-loops` then gives them vectors and threads. It leaves ops on buffers with
    strides or of complex numbers, and those in parallel loops.
  }];
  let dependentDialects = ["mlir::affine::AffineDialect", "mlir::memref::MemRefDialect",
                           "stairwell::krnl::KrnlDialect"];
}
