#include "compiler_core/kernel/transforms/fusion/Rules.h"

#include "compiler_core/kernel/ir/Schedule.h"

using namespace mlir;

namespace stairwell::kernel {

Anchor anchorOf(const Formula &formula) {
  if (formula.winograd)
    return isa<WinogradOutputOp>(formula.winograd) ? Anchor::Product : Anchor::Transform;
  if (formula.folds.empty())
    return Anchor::None;
  if (llvm::any_of(formula.folds, llvm::IsaPred<DotOp>))
    return Anchor::Product;
  auto slides = [&](AffineExpr index) {
    auto isIn = [&](unsigned dim) { return index.isFunctionOfDim(dim); };
    return llvm::any_of(formula.inner, isIn) && llvm::any_of(formula.outer, isIn);
  };
  bool isWindow =
      llvm::any_of(formula.folds, [](Operation *fold) { return bool(Range::of(fold)->where); }) ||
      llvm::any_of(formula.allPlaces(),
                   [&](const Place *place) { return llvm::any_of(place->indices, slides); });
  return isWindow ? Anchor::Window : Anchor::Reduction;
}

unsigned scalarOpsIn(FormulaOp formula) {
  return llvm::hasNItemsOrMore(formula.getBody(), mostScalarOps)
             ? mostScalarOps
             : formula.getBody().getOperations().size() - 1;
}

Location fusedLocation(ArrayRef<FormulaOp> formulas) {
  return FusedLoc::get(formulas.front()->getContext(),
                       llvm::map_to_vector(formulas, [](FormulaOp own) { return own.getLoc(); }));
}

void keepAnchorsSchedule(FormulaOp formula, ScheduleAttr before) {
  formula.removeScheduleAttr();
  if (before && before.getAlgorithm() != Algorithm::Loops &&
      before.getAlgorithm() != Algorithm::Transpose &&
      !llvm::errorToBool(Schedule::of(before).checkFor(Formula(formula))))
    formula.setScheduleAttr(before);
}

} // namespace stairwell::kernel
