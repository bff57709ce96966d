include "mlir/Pass/PassBase.td"

def OnnxConcatInPlace : Pass<"onnx-concat-in-place", "mlir::ModuleOp"> {
  let summary = "Lets kernels write straight into the Concat of their results";
  let description = [{
    A Concat of static shapes becomes a `kernel.assemble`, and its own result may lie in that of a
    later one. The whole buffer then exists from its first part on, so a part that would raise the
    peak by more than an eighth is still copied.
  }];
  let dependentDialects = ["stairwell::kernel::KernelDialect"];
}

def OnnxPadInPlace : Pass<"onnx-pad-in-place", "mlir::ModuleOp"> {
  let summary = "Lets a kernel write straight into the padding of its result";
  let description = [{
    A formula that only pads the result of one kernel, which nothing else reads, becomes a
    `kernel.assemble`. Only the border is then left to fill. It never raises the peak.
  }];
}
