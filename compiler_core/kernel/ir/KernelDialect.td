#ifndef STAIRWELL_KERNEL_DIALECT
#define STAIRWELL_KERNEL_DIALECT

include "mlir/IR/OpBase.td"

def Kernel_Dialect : Dialect {
  let name = "kernel";
  let cppNamespace = "::stairwell::kernel";
  let summary = "What each kernel computes, on tensors, and how it is to run";
  let description = [{
    A front end gives the fast path nothing but `kernel.formula` ops. Most other ops stand in a
    formula's body, beside scalar `arith` and `math` ops. `kernel.bands` and `kernel.assemble` say
    how the tensors between formulas are stored.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::math::MathDialect"];
  let useDefaultAttributePrinterParser = 1;
  let extraClassDeclaration = "void addScheduleAttribute(); void addPartOps();";
}

#endif
