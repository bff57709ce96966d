#include "compiler_core/support/ir/OwnedModule.h"

#include <set>

using namespace mlir;

namespace stairwell {

DialectRegistry &allDialects() {
  static DialectRegistry registry;
  return registry;
}

// Without threads, passes name what they make in the same order every time.
OwnedModule::OwnedModule(const DialectRegistry &dialects)
    : ownContext(std::make_unique<MLIRContext>(dialects, MLIRContext::Threading::DISABLED)) {
  ownContext->allowUnregisteredDialects();
  ownContext->printOpOnDiagnostic(false);
}

OwnedModule &OwnedModule::operator=(OwnedModule &&other) {
  // In this order, so that the old module goes before its context.
  module = std::move(other.module);
  ownContext = std::move(other.ownContext);
  return *this;
}

std::vector<std::string> dialectsIn(ModuleOp module) {
  DenseSet<OperationName> names;
  module->walk([&](Operation *op) { names.insert(op->getName()); });
  std::set<std::string> dialects;
  for (OperationName name : names)
    dialects.insert(name.getDialectNamespace().str());
  return {dialects.begin(), dialects.end()};
}

} // namespace stairwell
