include "mlir/Pass/PassBase.td"

def OnnxPackWeights : Pass<"onnx-pack-weights", "mlir::ModuleOp"> {
  let summary = "Packs each product's weights for its register tile";
  let description = [{
    Does what `pack-operands` does, after making a kernel of each matrix product and convolution
    that is not one yet.

    Where the CPU has VNNI, a product of quantised operands with constant weights keeps four bytes
    in each i32, and its zero points are applied to the sums.
  }];
  let options = [
    Option<"winograd", "winograd", "bool", "true",
           "Use Winograd for the 3x3 convolutions whose schedules ask for it">
  ];
  let dependentDialects = ["mlir::affine::AffineDialect", "stairwell::kernel::KernelDialect"];
}
