include "mlir/Pass/PassBase.td"

def OnnxSplitReductions : Pass<"onnx-split-reductions", "mlir::ModuleOp"> {
  let summary = "Brings softmax and reductions to the form that fusion takes";
  let description = [{
    A Softmax becomes its maximum, exponentials, sum and scaling, so that the ops before and after
    it can join the same kernel. A reduction that drops its axes keeps them, and is reshaped. A
    product with a single column becomes a multiplication and a sum. A reduction down the columns
    of an array that outgrows the cache takes a few rows at a time, and then their results. A
    dilated convolution whose windows are mostly padding becomes a sum over its taps.
  }];
}
