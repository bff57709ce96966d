include "mlir/Pass/PassBase.td"

def ConvertKrnlToLlvm : Pass<"convert-krnl-to-llvm", "mlir::ModuleOp"> {
  let summary = "Lowers everything that is left to the LLVM dialect";
  let description = [{
    Handles krnl's buffer ops, and `affine`, `scf`, `cf`, `func`, `arith`, `math`, `memref`, `vector`,
    `index`, `ub`, `complex` and `linalg` on memrefs; OpenMP ops stay, and transform scripts go.
    Any other op is reported by name. Constants become LLVM globals that are read in place.
    Kernels take bare pointers, marked `noalias` where that is so, and their dynamic sizes. In a
    function of many loop nests each becomes a function, which keeps LLVM's time linear. Math that
    LLVM lacks calls libm. `krnl.require` and `cf.assert` end the run with a message.

    After `build-entry-point`, allocations go through the runtime, which frees them when a run fails.
  }];
  let dependentDialects = [
    "mlir::affine::AffineDialect", "mlir::arith::ArithDialect", "mlir::cf::ControlFlowDialect",
    "mlir::LLVM::LLVMDialect", "mlir::memref::MemRefDialect", "mlir::scf::SCFDialect",
    "mlir::ub::UBDialect", "mlir::vector::VectorDialect"
  ];
}
