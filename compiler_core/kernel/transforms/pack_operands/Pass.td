include "mlir/Pass/PassBase.td"

def PackOperands : Pass<"pack-operands", "mlir::ModuleOp"> {
  let summary = "Lays out each product's operands as its schedule needs them";
  let description = [{
    The right operand is cut into panels as wide as the register tile: now if it is a constant, and
    by a kernel of its own otherwise. A convolution's padding is copied in beforehand.

    Winograd's algorithm makes a 3x3 convolution into 16 or 36 matrix products between two
    transforms. Each output is checked as it is made, and summed directly unless it is within 1e-4 of
    its own window's sum of |x| |w|.

    A product that has no schedule gets one as from `choose-schedules`, and so do the new kernels.
  }];
  let dependentDialects = ["mlir::affine::AffineDialect"];
}
