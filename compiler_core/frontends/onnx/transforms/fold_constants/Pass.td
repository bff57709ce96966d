include "mlir/Pass/PassBase.td"

def OnnxFoldConstants : Pass<"onnx-fold-constants", "mlir::ModuleOp"> {
  let summary = "Compute what is known at compile time";
  let description = [{
    Elementwise ops, views, Transpose, Slice, Expand, Concat, Gather, Range, ConstantOfShape and
    floating-point sums and means become constants when their operands are. A chain of shape
    arithmetic becomes a constant or one `onnx.Sizes`. Views, Expands, Slices and Pads that provably
    change nothing are removed, and so is everything unused. An If whose condition folds becomes
    the branch that it takes.

    A fold may not add more than `max-growth` bytes to what its operands hold, nor all folds together
    more than 16 times that. Beyond that allowance, their results take at most four times the bytes
    of the weights. What is past a limit is computed at run time.
  }];
  let options = [
    Option<"maxGrowth", "max-growth", "int64_t", "16777216",
           "The most bytes by which one fold may enlarge the constants">
  ];
  let dependentDialects = ["mlir::arith::ArithDialect", "mlir::math::MathDialect"];
}
