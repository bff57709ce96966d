#ifndef STAIRWELL_KERNEL_SCHEDULE
#define STAIRWELL_KERNEL_SCHEDULE

include "compiler_core/kernel/ir/KernelDialect.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"

def Algorithm : I32Enum<"Algorithm", "how a kernel's loops are made", [
    I32EnumCase<"Loops", 0, "loops">, I32EnumCase<"Transpose", 1, "transpose">,
    I32EnumCase<"ProductByRows", 2, "product_by_rows">,
    I32EnumCase<"ProductByPanels", 3, "product_by_panels">,
    I32EnumCase<"Winograd", 4, "winograd">, I32EnumCase<"Attention", 5, "attention">]> {
  let cppNamespace = "::stairwell::kernel";
}

defvar Count = DefaultValuedParameter<"int64_t", "0">;
defvar Switch = DefaultValuedParameter<"bool", "false">;
defvar Counts = OptionalParameter<"::mlir::DenseI64ArrayAttr">;

def Kernel_ScheduleAttr : AttrDef<Kernel_Dialect, "Schedule"> {
  let mnemonic = "schedule";
  let summary = "How one kernel runs";
  let description = "The guide to kernels describes its fields.";
  let parameters = (ins EnumParameter<Algorithm>:$algorithm,
                        OptionalParameter<"::mlir::StringAttr">:$microkernel, Counts:$tile,
                        OptionalParameter<"::mlir::ArrayAttr">:$loops, Count:$parallel, Count:$chunk,
                        DefaultValuedParameter<"int64_t", "-1">:$vector, Counts:$lanes, Count:$block,
                        Switch:$prefetch, Switch:$park, Switch:$single_row);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

#endif
