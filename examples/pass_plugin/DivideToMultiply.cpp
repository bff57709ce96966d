// A pass plugin in MLIR's own interface. All three programs load it with --load-pass-plugin.

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

using namespace mlir;

namespace {

struct DivideToMultiply : PassWrapper<DivideToMultiply, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(DivideToMultiply)

  StringRef getArgument() const override { return "divide-to-multiply"; }
  StringRef getDescription() const override {
    return "Multiply by the inverse of a constant divisor, where that is exact";
  }

  void runOnOperation() override {
    getOperation()->walk([](arith::DivFOp division) {
      FloatAttr divisor;
      APFloat inverse(0.0);
      if (!matchPattern(division.getRhs(), m_Constant(&divisor)) ||
          !divisor.getValue().getExactInverse(&inverse))
        return;
      // New ops take the old one's location, which is how Stairwell follows an op through a pass.
      OpBuilder builder(division);
      Value factor = arith::ConstantOp::create(builder, division.getLoc(),
                                               FloatAttr::get(divisor.getType(), inverse));
      Value product = arith::MulFOp::create(builder, division.getLoc(), division.getLhs(), factor);
      division.replaceAllUsesWith(product);
      division.erase();
    });
  }
};

} // namespace

extern "C" LLVM_ATTRIBUTE_WEAK PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "DivideToMultiply", "1",
          [] { PassRegistration<DivideToMultiply>(); }};
}
