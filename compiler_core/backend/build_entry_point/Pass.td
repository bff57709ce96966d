include "mlir/Pass/PassBase.td"

def BuildEntryPoint : Pass<"build-entry-point", "mlir::ModuleOp"> {
  let summary = "Adds the function that the JIT and exported models call";
  let description = [{
    `@stairwell.entry` wraps the first public function, which must take and return memrefs and
    scalars. It checks each input's type and shape, and that sizes of one name agree; asks the
    runtime for the memory pool; and hands over the results. A result that is its own allocation is
    marked `krnl.output`, and is computed directly in the caller's buffer. Inputs are never written:
    the function gets a copy of those that it writes, and if it returns nothing they are its outputs.
    An input is also copied where its type has strides of its own, or where an op relies on alignment.

    It refuses a program whose pool buffers overlap while they are alive.
  }];
  let dependentDialects = [
    "mlir::arith::ArithDialect", "mlir::LLVM::LLVMDialect", "mlir::memref::MemRefDialect",
    "mlir::scf::SCFDialect", "stairwell::krnl::KrnlDialect"
  ];
}
