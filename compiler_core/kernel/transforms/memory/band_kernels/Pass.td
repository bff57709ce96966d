include "mlir/Pass/PassBase.td"

def BandKernels : Pass<"band-kernels", "mlir::ModuleOp"> {
  let summary = "Runs chains of kernels a few rows at a time, so that their tensors never exist whole";
  let description = [{
    Puts runs of packed, scheduled formulas into `kernel.bands`. With no budget it takes the smallest
    pool that is not expected to be slower than whole tensors, and leaves a pool that
    fits the L2 cache alone. With one it takes the fastest plan that fits, or else the smallest.

    A schedule that the cost model chose is fitted to the band; a given one stays.
  }];
  let options = [
    Option<"budget", "budget", "int64_t", "-1",
           "The bytes to aim at, in place of the module's krnl.memory_budget. Missing it is no error">
  ];
}
