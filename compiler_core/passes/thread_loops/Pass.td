include "mlir/Pass/PassBase.td"

def ThreadLoops : Pass<"thread-loops", "mlir::func::FuncOp"> {
  let summary = "Shares outer parallel loops among OpenMP threads";
  let description = [{
    Each outermost `scf.parallel` or `scf.forall` becomes an OpenMP loop on the target's number of
    threads. It collapses only as many leading dimensions as it takes to share the work evenly. A
    loop stays sequential if it reduces, so that results do not depend on the threads; if it
    allocates or can fail; or if it is too small to repay waking them.
  }];
  let options = [
    Option<"leastWork", "least-work", "int64_t", "2048",
           "Loops known to run fewer operations than this stay sequential">
  ];
  let dependentDialects = ["mlir::arith::ArithDialect", "mlir::omp::OpenMPDialect"];
}
