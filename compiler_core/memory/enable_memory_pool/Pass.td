include "mlir/Pass/PassBase.td"

def EnableMemoryPool : Pass<"enable-memory-pool", "mlir::ModuleOp"> {
  let summary = "Gives each intermediate buffer a pool of its own";
  let description = [{
    Each `memref.alloc` of an intermediate becomes an i8 pool of exactly its size, and a
    `krnl.getref` into it. These stay as they are: results, buffers whose size depends on data,
    buffers that are yielded from their block, passed to a function of the module that is no kernel,
    or allocated inside a loop nest, and any function that has a pool already.
  }];
  let dependentDialects = ["::stairwell::krnl::KrnlDialect"];
}
