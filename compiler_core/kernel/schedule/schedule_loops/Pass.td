include "mlir/Pass/PassBase.td"

def ScheduleLoops : Pass<"schedule-loops", "mlir::ModuleOp"> {
  let summary = "Chooses threads and vectors for the loops that no kernel's schedule covers";
  let description = [{
    Gives each `krnl.iterate` that has no schedule a `krnl.optimize_loops`, by the cost model of
    `choose-schedules`: those of a Gather or a Concat, say, or of a file that starts as loops. The loop along which most
    accesses are adjacent in memory is vectorised. Outer loops are shared among threads if their
    iterations are independent and the nest does enough work to repay starting them; a size that is
    not known is taken to be large. A schedule that is there already is kept.
  }];
  let dependentDialects = ["krnl::KrnlDialect"];
}
