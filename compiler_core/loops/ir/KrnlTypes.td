#ifndef STAIRWELL_KRNL_TYPES
#define STAIRWELL_KRNL_TYPES

include "compiler_core/loops/ir/KrnlDialect.td"
include "mlir/IR/AttrTypeBase.td"

def Krnl_Loop : TypeDef<Krnl_Dialect, "Loop"> {
  let mnemonic = "loop";
  let summary = "loop";
  let description = "The name by which a schedule refers to a loop. It has no value at run time.";
}

#endif
