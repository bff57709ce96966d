#include "compiler_core/analysis/OpIds.h"

using namespace mlir;

namespace stairwell {

OpIds::OpIds(ModuleOp module) {
  module->walk<WalkOrder::PreOrder>([&](Operation *op) { byId.push_back(op); });
  ids.reserve(byId.size());
  for (auto [id, op] : llvm::enumerate(byId))
    ids[op] = id;
}

} // namespace stairwell
