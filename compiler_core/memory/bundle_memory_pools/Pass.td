include "mlir/Pass/PassBase.td"

def BundleMemoryPools : Pass<"bundle-memory-pools", "mlir::ModuleOp"> {
  let summary = "Joins a function's pools into one";
  let description = [{
    The buffers are stacked in one pool at the function's entry, each at a multiple of 64 bytes,
    with no bytes reused. Offsets that depend on the sizes of the inputs are computed there too.
    A pool that `optimize-memory-pools` has planned stays as it is.
  }];
  let dependentDialects = ["::stairwell::krnl::KrnlDialect"];
}
