#include "compiler_core/pipeline/Registry.h"

#include "compiler_core/dialects/krnl/KrnlDialect.h"
#include "compiler_core/passes/Registration.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"

#include <mutex>

namespace stairwell {

void registerDialects(mlir::DialectRegistry &registry) {
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  registry.insert<krnl::KrnlDialect>();
}

void registerPasses() {
  static std::once_flag once;
  std::call_once(once, [] {
    mlir::registerAllPasses();
    registerStairwellPasses();
  });
}

} // namespace stairwell
