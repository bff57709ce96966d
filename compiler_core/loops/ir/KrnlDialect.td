#ifndef STAIRWELL_KRNL_DIALECT
#define STAIRWELL_KRNL_DIALECT

include "mlir/IR/OpBase.td"

def Krnl_Dialect : Dialect {
  let name = "krnl";
  let cppNamespace = "::stairwell::krnl";
  let summary = "Loop nests over buffers, with their schedules kept apart from their bodies";
  let useDefaultTypePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect", "::mlir::memref::MemRefDialect"
  ];
}

class Krnl_Op<string mnemonic, list<Trait> traits = []> : Op<Krnl_Dialect, mnemonic, traits>;

#endif
