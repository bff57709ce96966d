include "mlir/Pass/PassBase.td"

def MergeKernels : Pass<"merge-kernels", "mlir::ModuleOp"> {
  let summary = "Keeps one of the ops in a block that compute the same";
  let description = [{
    Two layers that read one tensor may each have made a padded copy of it. `cse` would merge those
    too, but it tells ops apart by their operands. A formula has none, so that would take time in
    proportion to the square of their number.
  }];
}
