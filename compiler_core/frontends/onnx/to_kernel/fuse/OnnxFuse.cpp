#include "compiler_core/frontends/onnx/ir/GeneratorOps.h"
#include "compiler_core/frontends/onnx/ir/Rewriting.h"
#include "compiler_core/frontends/onnx/to_kernel/Kernels.h"
#include "compiler_core/kernel/transforms/fusion/Fusion.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_ONNXFUSE
#define GEN_PASS_DEF_ONNXFUSE
#include "compiler_core/frontends/onnx/to_kernel/fuse/Pass.h.inc"

namespace {

kernel::Role roleOf(Operation *op) {
  if (op->hasTrait<TensorView>())
    return kernel::Role::Views;
  bool computes = isa<onnx::ShapeRule>(op) && op->getNumOperands() > 0 && !isa<onnx::SizesOp>(op) &&
                  llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
  return computes || isa<kernel::FormulaOp>(op) ? kernel::Role::Computes : kernel::Role::Neither;
}

struct OnnxFusePass : impl::OnnxFuseBase<OnnxFusePass> {
  void runOnOperation() override {
    auto fuse = [](FunctionOpInterface function, onnx::Shapes &shapes) {
      if (failed(makeKernels(function, shapes, [](Operation *, onnx::Shapes &) { return true; })))
        return failure();
      kernel::fuseKernels(function, roleOf);
      kernel::explainBoundaries(function, roleOf);
      return success();
    };
    if (failed(onnx::forEachGraph(getOperation(), fuse)))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
