#include "mlir/Dialect/Bufferization/Pipelines/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_DEALLOCATEBUFFERS
#define GEN_PASS_DEF_DEALLOCATEBUFFERS
#include "compiler_core/passes/deallocate_buffers/Pass.h.inc"

namespace {

OpPassManager deallocationPasses() {
  OpPassManager passes(ModuleOp::getOperationName());
  bufferization::buildBufferDeallocationPipeline(passes);
  return passes;
}

struct DeallocateBuffers : impl::DeallocateBuffersBase<DeallocateBuffers> {
  void getDependentDialects(DialectRegistry &registry) const override {
    deallocationPasses().getDependentDialects(registry);
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (!module.walk([](memref::AllocOp) { return WalkResult::interrupt(); }).wasInterrupted())
      return;
    // On a copy, since the pipeline finds out halfway that it cannot go on. A pass may run others
    // only on ops inside its own.
    ModuleOp copy = module.clone();
    module.push_back(copy);
    OpPassManager passes = deallocationPasses();
    ScopedDiagnosticHandler silence(&getContext(), [](Diagnostic &) {});
    bool applies = succeeded(runPipeline(passes, copy));
    copy->remove();
    if (applies)
      module.getBodyRegion().takeBody(copy.getBodyRegion());
    copy.erase();
  }
};

} // namespace
} // namespace stairwell
