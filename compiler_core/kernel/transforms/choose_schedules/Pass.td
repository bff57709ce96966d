include "mlir/Pass/PassBase.td"

def ChooseSchedules : Pass<"choose-schedules", "mlir::ModuleOp"> {
  let summary = "Chooses each kernel's algorithm, tiles, vectors and threads";
  let description = [{
    Gives a schedule to each `kernel.formula` that has none. Later passes only obey it, so an edit of
    a schedule here decides the code.

    A cost model of the target chooses a product's microkernel, how many rows and columns stay in
    registers, and the order of its tiles. A 3x3 convolution uses Winograd's algorithm where that is
    expected to be faster, unless its weights would often fail the accuracy guard, as sparse ones do.
    In other kernels, dimensions that lie one after another in memory become one loop, and the loop
    along which most accesses are adjacent runs in vectors. Threads share a kernel that does enough
    work to repay starting them; a size that is not known is taken to be large.

    The module's attribute `kernel.schedules` overrides the choice for the kernels whose keys it has.
    Under a memory budget that no bands could meet otherwise, the largest convolutions get Winograd's
    tiles of 2 in place of 4.
  }];
  let options = [
    Option<"budget", "budget", "int64_t", "-1",
           "The bytes to aim at, in place of the module's krnl.memory_budget">
  ];
  let dependentDialects = ["mlir::affine::AffineDialect"];
}
