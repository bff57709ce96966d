include "mlir/Pass/PassBase.td"

def OrderKernels : Pass<"order-kernels", "mlir::ModuleOp"> {
  let summary = "Orders independent kernels, and computes cheap values again, for a lower peak";
  let description = [{
    Searches the orders of each stretch of 48 ops for the one with the fewest bytes alive at once.
    The order changes only where that lowers the peak of the whole function.

    Then a tensor that waits across the peak, and is cheap to compute from what is there anyway, is
    computed a second time for its later readers. A later `cse` would undo that.
  }];
}
