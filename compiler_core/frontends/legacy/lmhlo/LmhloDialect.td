#ifndef STAIRWELL_LMHLO_DIALECT
#define STAIRWELL_LMHLO_DIALECT

include "mlir/IR/OpBase.td"

def Lmhlo_Dialect : Dialect {
  let name = "lmhlo";
  let cppNamespace = "::stairwell::lmhlo";
  let summary = "XLA's reductions and elementwise ops on buffers";
  let description = [{
    No op has results: each writes into its last operands. Elements are floats or signless integers,
    which count as signed, except that `i1` is a truth value.
  }];
}

#endif
