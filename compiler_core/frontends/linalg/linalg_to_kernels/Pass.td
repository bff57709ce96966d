include "mlir/Pass/PassBase.td"

def LinalgToKernels : Pass<"linalg-to-kernels", "mlir::ModuleOp"> {
  let summary = "Makes a formula of each linalg op on tensors, and of pads, slices and concats";
  let description = [{
    Contractions, convolutions and pools are told by their indexing maps, in any layout. A formula
    reads through transposes, broadcasts, slices and padding, and stores its result in the layout of
    its operands; so most movements never happen, and channels stay last after a convolution.
    Dynamic sizes that do not fit each other end the run with a message.

    An op stays if it folds with anything but a sum, a product, a maximum, a minimum, `and` or `or`,
    if its body holds more than arithmetic, branches and reads, or if it is in a parallel loop.
  }];
  let dependentDialects = ["mlir::affine::AffineDialect", "mlir::cf::ControlFlowDialect",
                           "mlir::tensor::TensorDialect", "stairwell::kernel::KernelDialect"];
}
