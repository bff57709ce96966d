include "mlir/Pass/PassBase.td"

def CheckMemoryPools : Pass<"check-memory-pools", "mlir::ModuleOp"> {
  let summary = "Reports pool buffers that overlap, are misaligned or leave their pool";
  let description = [{
    Changes nothing. It finds lifetimes and checks offsets with code of its own, so it can judge
    the planner as well as offsets written by hand. Dynamic sizes are tried at several values,
    which can find a fault but cannot prove that there is none.
  }];
}
