#include "compiler_core/kernel/schedule/Scheduler.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_CHOOSESCHEDULES
#define GEN_PASS_DEF_CHOOSESCHEDULES
#include "compiler_core/kernel/schedule/choose_schedules/Pass.h.inc"

namespace {

struct ChooseSchedulesPass : impl::ChooseSchedulesBase<ChooseSchedulesPass> {
  void runOnOperation() override {
    kernel::Scheduler scheduler(getOperation());
    getOperation().walk<WalkOrder::PreOrder>([&](kernel::FormulaOp formula) {
      if (!formula.getScheduleAttr() && failed(scheduler.schedule(formula)))
        signalPassFailure();
      return WalkResult::skip();
    });
  }
};

} // namespace
} // namespace stairwell
