#include "compiler_core/kernel/transforms/Packing.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_PACKOPERANDS
#define GEN_PASS_DEF_PACKOPERANDS
#include "compiler_core/kernel/transforms/pack_operands/Pass.h.inc"

namespace {

struct PackOperandsPass : impl::PackOperandsBase<PackOperandsPass> {
  void runOnOperation() override {
    if (failed(kernel::packOperands(getOperation(), /*allowsWinograd=*/true)))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
