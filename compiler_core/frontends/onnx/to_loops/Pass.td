include "mlir/Pass/PassBase.td"

class OnnxToKrnl<string argument> : Pass<argument, "mlir::ModuleOp"> {
  let description = [{
    Turns tensors into buffers, each `kernel.formula` into the loops or the `krnl.contract` that its
    schedule asks for, and each other primitive onnx op into plain `krnl.iterate` loops. Sizes that
    depend only on the inputs' sizes are computed at the function's entry, and checked there with
    `krnl.require`. Reshapes become views. Each returned buffer is a fresh allocation; all others are
    freed at the end of their block. Every rank must be known, and composite ops must have been
    decomposed by `onnx-decompose`.
  }];
  let dependentDialects = [
    "mlir::affine::AffineDialect", "mlir::arith::ArithDialect", "mlir::math::MathDialect",
    "mlir::memref::MemRefDialect", "mlir::scf::SCFDialect", "mlir::vector::VectorDialect",
    "stairwell::krnl::KrnlDialect", "stairwell::kernel::KernelDialect"
  ];
}

def ConvertOnnxToKrnl : OnnxToKrnl<"convert-onnx-to-krnl"> {
  let summary = "Lower tensor ops to buffers and loop nests";
}

def LowerFrontend : OnnxToKrnl<"lower-frontend"> {
  let summary = "Another name for convert-onnx-to-krnl";
}
