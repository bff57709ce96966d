#include "compiler_core/kernel/transforms/Packing.h"
#include "compiler_core/kernel/transforms/fusion/Fusion.h"
#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_PACKOPERANDS
#define GEN_PASS_DEF_PACKOPERANDS
#include "compiler_core/kernel/transforms/pack_operands/Pass.h.inc"

namespace {

/// Weights that are arguments are then packed once for all the steps of a recurrence.
void hoistPacking(kernel::FormulaOp formula) {
  auto loop = dyn_cast<LoopLikeOpInterface>(formula->getParentOp());
  SetVector<Value> used;
  getUsedValuesDefinedAbove(formula.getRegion(), used);
  // Dynamic sizes are checked inside the loop.
  auto isReady = [&](Value value) {
    auto tensor = dyn_cast<TensorType>(value.getType());
    return loop.isDefinedOutsideOfLoop(value) && (!tensor || tensor.hasStaticShape());
  };
  if (loop && formula.getLabel() == "PackColumns" && formula->getNumOperands() == 0 &&
      llvm::all_of(used, isReady)) {
    RewriteStep step("HoistPacking", formula);
    loop.moveOutOfLoop(formula);
  }
}

struct PackOperandsPass : impl::PackOperandsBase<PackOperandsPass> {
  void runOnOperation() override {
    if (failed(kernel::packOperands(getOperation(), /*allowsWinograd=*/true)))
      return signalPassFailure();
    llvm::for_each(kernel::formulasIn(getOperation()), hoistPacking);
  }
};

} // namespace
} // namespace stairwell
