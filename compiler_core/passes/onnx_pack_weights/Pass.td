include "mlir/Pass/PassBase.td"

def OnnxPackWeights : Pass<"onnx-pack-weights", "mlir::ModuleOp"> {
  let summary = "Chooses each product's register tile and packs its weights for it";
  let description = [{
    A cost model of the target chooses how many rows and columns of a matrix product or convolution
    stay in registers. The right operand is cut into panels of that many columns: now if it is a
    constant, and by an `onnx.PackColumns` otherwise. A convolution's padding becomes a Pad.

    Where the CPU has VNNI, a product of quantised operands with constant weights keeps four bytes
    in each i32, and its zero points are applied to the sums.

    Winograd's algorithm makes a 3x3 convolution into 16 or 36 matrix products between two
    transforms. Each output is checked as it is made, and summed directly unless it is within 1e-4 of
    its own window's sum of |x| |w|. Weights for which that would happen often, such as those that
    are mostly 0, do not use it.
  }];
  let options = [
    Option<"winograd", "winograd", "bool", "true",
           "Use Winograd for 3x3 convolutions where the cost model expects it to be faster">
  ];
}
