include "mlir/Pass/PassBase.td"

def OutlineKernels : Pass<"outline-kernels", "mlir::ModuleOp"> {
  let summary = "Makes one function of each distinct loop nest or contraction";
  let description = [{
    Equal nests share a kernel, so twelve identical layers compile once. A kernel never allocates:
    the caller keeps the buffers and the size arithmetic. Each buffer argument says whether it is
    read or written, and a written one says which read ones it may overwrite. A nest that allocates,
    can end the run or has results stays where it is.
  }];
  let dependentDialects = ["mlir::func::FuncDialect"];
}
