include "mlir/Pass/PassBase.td"

def OnnxFuse : Pass<"onnx-fuse", "mlir::ModuleOp"> {
  let summary = "Makes kernels of the ops, and fuses them";
  let description = [{
    Each product, window, reduction, elementwise op and movement becomes a `kernel.formula`, which
    says what one element of its result is. A product or a window then takes in the elementwise
    formulas after it, and a reduction those and further reductions along the same axes. Any other
    formula moves into the one kernel that reads it, unless it would be computed again there.
    Movements become index arithmetic, and so does a Transpose between a Reshape that splits axes and one
    that merges them. What the ops required of dynamic sizes stays, as `onnx.Check`.
  }];
  let dependentDialects = ["stairwell::kernel::KernelDialect"];
}
