include "mlir/Pass/PassBase.td"

def ExpandContractions : Pass<"expand-contractions", "mlir::ModuleOp"> {
  let summary = "Writes each krnl.contract as loops around a register tile";
  let description = [{
    The innermost loop, in a function of its own, keeps a tile of sums in vectors, and adds to it
    the product of one column of the left operand with one row of a panel. The microkernel, the order
    of the tiles, prefetching and threads are those of the op's `config`. The epilogue runs on the
    finished tile, in a loop that is marked for `vectorize-marked-loops`.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect", "mlir::func::FuncDialect",
                           "mlir::LLVM::LLVMDialect", "mlir::memref::MemRefDialect",
                           "mlir::scf::SCFDialect", "mlir::vector::VectorDialect"];
}
