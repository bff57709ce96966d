#include "compiler_core/kernel/transforms/Packing.h"
#include "compiler_core/kernel/transforms/fusion/Fusion.h"
#include "compiler_core/kernel/transforms/memory/BandPlanner.h"
#include "compiler_core/support/ir/Blobs.h"
#include "compiler_core/support/ir/Reasons.h"
#include "compiler_core/support/ir/RewriteWatch.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/ScopeExit.h"

#include <set>

using namespace mlir;

namespace stairwell {
#define GEN_PASS_DECL_CHOOSESCHEDULES
#define GEN_PASS_DEF_CHOOSESCHEDULES
#include "compiler_core/kernel/transforms/choose_schedules/Pass.h.inc"

namespace {

using kernel::FormulaOp;

LogicalResult scheduleAll(ModuleOp module, int64_t smallTilesFrom) {
  kernel::Scheduler scheduler(module);
  scheduler.smallTilesFrom = smallTilesFrom;
  bool hasFailed = false;
  for (FormulaOp formula : kernel::formulasIn(module))
    hasFailed |= !formula.getScheduleAttr() && failed(scheduler.schedule(formula));
  return failure(hasFailed);
}

/// A band holds whole tiles of Winograd's, so smaller tiles allow a smaller pool. This finds, on
/// copies of the module, how many convolutions must have them for its budget.
class TileSearch {
public:
  explicit TileSearch(ModuleOp module) : module(module), step("TryTiles", module) { step.cancel(); }

  int64_t smallTilesFrom(int64_t budget) {
    std::set<int64_t, std::greater<>> sizes;
    OwningOpRef<ModuleOp> usual = scheduledCopy(INT64_MAX);
    for (FormulaOp op : kernel::formulasIn(*usual))
      if (kernel::ScheduleAttr own = op.getScheduleAttr();
          own && own.getAlgorithm() == kernel::Algorithm::Winograd &&
          llvm::is_contained(kernel::Schedule::of(own).tile, 4))
        sizes.insert(kernel::knownElementsOf(op));
    int64_t best = INT64_MAX, least = sizes.empty() ? 0 : leastPool(std::move(usual));
    for (int64_t size : sizes)
      if (const int64_t pool = least > budget ? leastPool(scheduledCopy(size)) : least;
          pool < least)
        std::tie(best, least) = std::pair(size, pool);
    return best;
  }

private:
  OwningOpRef<ModuleOp> scheduledCopy(int64_t smallTilesFrom) {
    OwningOpRef<ModuleOp> copy = module.clone();
    (void)scheduleAll(*copy, smallTilesFrom);
    return copy;
  }

  int64_t leastPool(OwningOpRef<ModuleOp> copy) {
    const llvm::scope_exit freeWeights([&] {
      copy = nullptr;
      BlobSweeper().sweep(module);
    });
    // What the default pipelines run between packing and bands.
    PassManager beforeBands(module.getContext());
    if (failed(kernel::packOperands(*copy, /*allowsWinograd=*/true)) ||
        failed(
            parsePassPipeline("merge-kernels,order-kernels,onnx-concat-in-place", beforeBands)) ||
        failed(beforeBands.run(*copy)))
      return 0;
    int64_t bytes = 0;
    for (Block *graph : kernel::graphsIn(*copy))
      bytes = std::max(
          bytes, kernel::BandPlanner(*graph, krnl::Target::of(module)).fastestWithin(0).bytes);
    return bytes;
  }

  ModuleOp module;
  // Nobody hears what is done to a copy, and any error in it comes again for the module.
  RewriteStep step;
  const Reasons::Silence silence;
  const kernel::ScheduleWatch unheard{[](FormulaOp) {}};
  const ScopedDiagnosticHandler unsaid{module.getContext(), [](Diagnostic &) { return success(); }};
};

struct ChooseSchedulesPass : impl::ChooseSchedulesBase<ChooseSchedulesPass> {
  using Base::Base;

  void runOnOperation() override {
    const std::optional<int64_t> limit =
        budget >= 0 ? budget.getValue() : krnl::memoryBudgetOf(getOperation());
    const int64_t smallTilesFrom =
        limit ? TileSearch(getOperation()).smallTilesFrom(*limit) : INT64_MAX;
    if (failed(scheduleAll(getOperation(), smallTilesFrom)))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
