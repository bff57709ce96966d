#include "compiler_core/passes/Registration.h"

#include "mlir/Pass/Pass.h"

namespace stairwell {

#include "compiler_core/passes/AllPasses.h.inc"

void registerStairwellPasses() { registerEachPass(); }

} // namespace stairwell
