#include "compiler_core/support/ir/OpIds.h"

using namespace mlir;

namespace stairwell {

OpIds::OpIds(ModuleOp module) {
  module->walk<WalkOrder::PreOrder>([&](Operation *op) { byId.push_back(op); });
  ids.reserve(byId.size());
  for (auto [id, op] : llvm::enumerate(byId))
    ids[op] = id;
}

int32_t OpIds::lastIdIn(mlir::Operation *op) const {
  int32_t last = idOf(op);
  while (last + 1 < size() && op->isAncestor(byId[last + 1]))
    ++last;
  return last;
}

} // namespace stairwell
