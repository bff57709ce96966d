#ifndef STAIRWELL_KERNEL_INTERFACES
#define STAIRWELL_KERNEL_INTERFACES

include "mlir/IR/OpBase.td"

def Indexed : OpInterface<"Indexed"> {
  let cppNamespace = "::stairwell::kernel";
  let description = "An op with an affine index, and a size, for each of some axes.";
  let methods = [
    InterfaceMethod<"", "::mlir::AffineMap", "getMap">,
    InterfaceMethod<"", "::mlir::OperandRange", "getMapOperands">,
    InterfaceMethod<"", "::llvm::ArrayRef<int64_t>", "getStaticSizes">,
    InterfaceMethod<"", "::mlir::OperandRange", "getDynamicSizes">
  ];
}

#endif
