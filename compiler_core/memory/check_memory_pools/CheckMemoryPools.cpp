#include "compiler_core/memory/pooling/PoolCheck.h"
#include "compiler_core/memory/pooling/Pools.h"

#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_CHECKMEMORYPOOLS
#define GEN_PASS_DEF_CHECKMEMORYPOOLS
#include "compiler_core/memory/check_memory_pools/Pass.h.inc"

namespace {

struct CheckMemoryPoolsPass : impl::CheckMemoryPoolsBase<CheckMemoryPoolsPass> {
  void runOnOperation() override {
    if (failed(pooling::checkPools(getOperation(), pooling::poolAlignment)))
      signalPassFailure();
    markAllAnalysesPreserved();
  }
};

} // namespace
} // namespace stairwell
