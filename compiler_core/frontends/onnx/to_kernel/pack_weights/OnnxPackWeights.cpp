#include "compiler_core/frontends/onnx/ir/Rewriting.h"
#include "compiler_core/frontends/onnx/to_kernel/Kernels.h"
#include "compiler_core/kernel/transforms/Packing.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_ONNXPACKWEIGHTS
#define GEN_PASS_DEF_ONNXPACKWEIGHTS
#include "compiler_core/frontends/onnx/to_kernel/pack_weights/Pass.h.inc"

namespace {

struct OnnxPackWeightsPass : impl::OnnxPackWeightsBase<OnnxPackWeightsPass> {
  using Base::Base;

  void runOnOperation() override {
    auto makeProducts = [](FunctionOpInterface function, onnx::Shapes &shapes) {
      return makeKernels(function, shapes, onnx::isProduct);
    };
    if (failed(onnx::forEachGraph(getOperation(), makeProducts)) ||
        failed(kernel::packOperands(getOperation(), winograd)))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
