#include "compiler_core/loops/ir/KrnlDialect.h"

#include "mlir/Dialect/Bufferization/Pipelines/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/PassManager.h"

#include <list>

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_DEALLOCATEBUFFERS
#define GEN_PASS_DEF_DEALLOCATEBUFFERS
#include "compiler_core/frontends/linalg/deallocate_buffers/Pass.h.inc"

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
    // A kernel owns no buffer, and its loops are of a kind that the pipeline refuses.
    std::list<std::pair<func::FuncOp, Region>> kernels;
    for (auto function : copy.getOps<func::FuncOp>())
      if (function->hasAttr(krnl::kernelAttrName) && function.isPrivate())
        kernels.emplace_back(std::piecewise_construct, std::tuple(function), std::tuple())
            .second.takeBody(function.getBody());
    OpPassManager passes = deallocationPasses();
    ScopedDiagnosticHandler silence(&getContext(), [](Diagnostic &) {});
    bool applies = succeeded(runPipeline(passes, copy));
    for (auto &[function, body] : kernels)
      function.getBody().takeBody(body);
    copy->remove();
    if (applies)
      module.getBodyRegion().takeBody(copy.getBodyRegion());
    copy.erase();
  }
};

} // namespace
} // namespace stairwell
