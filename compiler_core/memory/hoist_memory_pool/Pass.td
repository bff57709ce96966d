include "mlir/Pass/PassBase.td"

def HoistMemoryPool : Pass<"hoist-memory-pool", "mlir::ModuleOp"> {
  let summary = "Makes the pool an argument of the entry";
  let description = [{
    The pool of a public function that nothing in the module calls becomes its last argument,
    marked `krnl.pool`. Callers can then keep a pool between runs, and give each thread its own.
    If its size is dynamic, `krnl.pool_size` names a new function that computes it from the sizes
    of the other arguments, without reading their data.
  }];
  let dependentDialects = ["::stairwell::krnl::KrnlDialect"];
}
