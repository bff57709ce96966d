include "mlir/Pass/PassBase.td"

def ConvertKrnlToAffine : Pass<"convert-krnl-to-affine", "mlir::func::FuncOp"> {
  let summary = "Applies schedules, and turns krnl loop nests into affine loops";
  let description = [{
    Each `krnl.iterate` becomes the `affine.for` and `affine.parallel` loops that its schedule asks
    for. A tile that does not divide its range gets a `min` bound, and an unrolled one a rolled copy
    for the last, short tile. Loops and accesses whose bounds or indices are not affine, such as
    those loaded from memory, become `scf` and `memref` ops instead.

    A schedule that would swap two accesses to one element, or share them among threads, is refused.
    Where that cannot be decided, the loops run in their written order on one thread.
  }];
  let dependentDialects = [
    "mlir::affine::AffineDialect", "mlir::arith::ArithDialect", "mlir::memref::MemRefDialect",
    "mlir::scf::SCFDialect", "mlir::vector::VectorDialect"
  ];
}
