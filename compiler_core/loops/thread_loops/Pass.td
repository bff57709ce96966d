include "mlir/Pass/PassBase.td"

def ThreadLoops : Pass<"thread-loops"> {
  let summary = "Shares outer parallel loops among threads";
  let description = [{
    Each outermost `scf.parallel` or `scf.forall` becomes an `omp` loop on the target's number of
    threads. It collapses only as many leading dimensions as it takes to share the work evenly. A
    loop stays sequential if it reduces, so that results do not depend on the threads; if it
    allocates or can fail; or if it is too small to repay waking them.

    Threads that have gone to sleep take far longer to start than those that have just worked. So
    a module whose whole run is below 1,000 times `least-work` gets none, and a loop of dynamic size
    uses them only in runs in which it has 100 times `least-work`.
  }];
  let options = [
    Option<"leastWork", "least-work", "int64_t", "2048",
           "Loops known to run fewer operations than this stay sequential">
  ];
  let dependentDialects = ["mlir::arith::ArithDialect", "mlir::omp::OpenMPDialect"];
}
