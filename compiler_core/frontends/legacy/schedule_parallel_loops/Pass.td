include "mlir/Pass/PassBase.td"

def ScheduleParallelLoops : Pass<"schedule-parallel-loops", "mlir::ModuleOp"> {
  let summary = "Orders scf.parallel reductions so that they stream through memory";
  let description = [{
    Marks for `vectorize-marked-loops` the loop that walks along the last axis of the input. If that axis
    is reduced by a plain sum, product, minimum or maximum, it is the reducing loop. Otherwise lanes
    are neighbouring outputs, and every reducer sees its elements in the written order: a wide
    reduction reads whole rows and accumulates in a tile of the output, and a window is split into
    its borders and an interior that needs no bounds check. An argument that a nest fills is marked
    `krnl.overwritten`, so that its old contents are not copied.
  }];
  let dependentDialects = ["mlir::arith::ArithDialect", "mlir::memref::MemRefDialect",
                           "mlir::scf::SCFDialect", "krnl::KrnlDialect"];
}
