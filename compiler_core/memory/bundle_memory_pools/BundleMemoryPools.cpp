#include "compiler_core/memory/pooling/PoolLayout.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_BUNDLEMEMORYPOOLS
#define GEN_PASS_DEF_BUNDLEMEMORYPOOLS
#include "compiler_core/memory/bundle_memory_pools/Pass.h.inc"

namespace {

struct BundleMemoryPoolsPass : impl::BundleMemoryPoolsBase<BundleMemoryPoolsPass> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      const pooling::Lifetimes lifetimes(function);
      pooling::EntrySizes entry(function);
      pooling::Stacking slots;
      for (const pooling::Lifetime *buffer : pooling::movableBuffers(function, lifetimes, entry))
        slots.push_back({cast<krnl::GetRefOp>(buffer->definition), 0, 1});
      if (slots.empty())
        continue;
      pooling::ByteCounts counts(entry, function.getLoc());
      pooling::stackInOnePool(function, slots, entry, counts);
      entry.finish();
    }
  }
};

} // namespace
} // namespace stairwell
