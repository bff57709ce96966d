#include "compiler_core/frontends/legacy/lmhlo/LmhloOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_LHLOSCALARIZEREDUCERS
#define GEN_PASS_DEF_LHLOSCALARIZEREDUCERS
#include "compiler_core/frontends/legacy/lhlo_scalarize_reducers/Pass.h.inc"

namespace {

bool isScalarBuffer(Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  return type.getRank() == 0 && type.getElementType().isIntOrFloat();
}

/// Upstream's mem2reg does this only for `memref.alloca`, and not across regions.
void promoteToRegister(Operation *allocation) {
  Block *block = allocation->getBlock();
  SmallVector<std::pair<Operation *, Operation *>> usersByPlace;
  for (Operation *user : allocation->getUsers()) {
    Operation *place = block->findAncestorOpInBlock(*user);
    if (!place || !(isa<memref::LoadOp>(user) ||
                    (place == user && isa<memref::StoreOp, memref::DeallocOp>(user))))
      return;
    usersByPlace.emplace_back(place, user);
  }
  llvm::sort(usersByPlace, [](auto lhs, auto rhs) {
    return lhs.first != rhs.first && lhs.first->isBeforeInBlock(rhs.first);
  });
  if (!usersByPlace.empty() && !isa<memref::StoreOp>(usersByPlace.front().second))
    return;

  Value held;
  for (Operation *user : llvm::make_second_range(usersByPlace)) {
    if (auto store = dyn_cast<memref::StoreOp>(user))
      held = store.getValue();
    else if (auto load = dyn_cast<memref::LoadOp>(user))
      load.replaceAllUsesWith(held);
    user->erase();
  }
  allocation->erase();
}

struct LhloScalarizeReducers : impl::LhloScalarizeReducersBase<LhloScalarizeReducers> {
  void runOnOperation() override {
    SmallVector<Operation *> allocations;
    getOperation().walk([&](Operation *op) {
      if (isa<memref::AllocOp, memref::AllocaOp>(op) && isScalarBuffer(op->getResult(0))) {
        allocations.push_back(op);
      } else if (op->hasTrait<lmhlo::Elementwise>() && isScalarBuffer(op->getOperand(0))) {
        OpBuilder builder(op);
        lmhlo::buildElement(builder, op, {});
        op->erase();
      }
    });
    for (Operation *allocation : allocations)
      promoteToRegister(allocation);
  }
};

} // namespace
} // namespace stairwell
