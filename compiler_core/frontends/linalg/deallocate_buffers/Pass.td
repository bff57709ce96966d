include "mlir/Pass/PassBase.td"

def DeallocateBuffers : Pass<"deallocate-buffers", "mlir::ModuleOp"> {
  let summary = "Frees the buffers that bufferization made";
  let description = [{
    Runs MLIR's `buffer-deallocation-pipeline` if it accepts the module. It does not accept one that
    frees buffers itself, loops by branches, or has ops of unknown effect. Such a module stays as it
    is, and what it leaves allocated is freed when the run ends.
  }];
}
