#include "compiler_core/kernel/transforms/fusion/Fusion.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_FUSEKERNELS
#define GEN_PASS_DEF_FUSEKERNELS
#include "compiler_core/frontends/linalg/fuse/Pass.h.inc"

namespace {

kernel::Role roleOf(Operation *op) {
  if (isa<tensor::CollapseShapeOp, tensor::ExpandShapeOp>(op))
    return kernel::Role::Views;
  return isa<kernel::FormulaOp, linalg::LinalgOp>(op) ? kernel::Role::Computes
                                                      : kernel::Role::Neither;
}

struct FuseKernelsPass : impl::FuseKernelsBase<FuseKernelsPass> {
  void runOnOperation() override {
    kernel::fuseKernels(getOperation(), roleOf);
    kernel::explainBoundaries(getOperation(), roleOf);
  }
};

} // namespace
} // namespace stairwell
