#include "compiler_core/frontends/onnx/ir/Rewriting.h"
#include "compiler_core/frontends/onnx/to_kernel/Kernels.h"
#include "compiler_core/kernel/transforms/Fusion.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_ONNXFUSE
#define GEN_PASS_DEF_ONNXFUSE
#include "compiler_core/frontends/onnx/to_kernel/fuse/Pass.h.inc"

namespace {

struct OnnxFusePass : impl::OnnxFuseBase<OnnxFusePass> {
  void runOnOperation() override {
    auto fuse = [](FunctionOpInterface function, onnx::Shapes &shapes) {
      if (failed(makeKernels(function, shapes, [](Operation *, onnx::Shapes &) { return true; })))
        return failure();
      kernel::fuseKernels(function);
      return success();
    };
    if (failed(onnx::forEachGraph(getOperation(), fuse)))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
