#include "compiler_core/frontends/onnx/ir/Functions.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_SHAPEINFERENCE
#define GEN_PASS_DEF_SHAPEINFERENCE
#include "compiler_core/frontends/onnx/transforms/shape_inference/Pass.h.inc"

namespace {

struct ShapeInferencePass : impl::ShapeInferenceBase<ShapeInferencePass> {
  void runOnOperation() override {
    for (FunctionOpInterface function : onnx::functionsIn(getOperation())) {
      onnx::Shapes shapes(function);
      if (failed(shapes.inferBlock(function.front())))
        return signalPassFailure();
      shapes.refineTypes(function);
      onnx::updateResultTypes(function);
    }
  }
};

} // namespace
} // namespace stairwell
