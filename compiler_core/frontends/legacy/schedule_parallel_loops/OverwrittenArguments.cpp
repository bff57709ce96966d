#include "compiler_core/frontends/legacy/schedule_parallel_loops/OverwrittenArguments.h"

#include "compiler_core/loops/ir/KrnlOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace stairwell {
namespace {

/// Whether `bound` is the buffer's size along `axis`, or the run ends.
bool isSizeOf(Value bound, TypedValue<MemRefType> buffer, int64_t axis) {
  auto isSize = [&](Value value) {
    auto dim = value.getDefiningOp<memref::DimOp>();
    return getConstantIntValue(value) == buffer.getType().getDimSize(axis) ||
           (dim && dim.getSource() == buffer && dim.getConstantIndex() == axis);
  };
  return isSize(bound) || llvm::any_of(bound.getUsers(), [&](Operation *user) {
           auto check = dyn_cast<arith::CmpIOp>(user);
           return check && check.getPredicate() == arith::CmpIPredicate::eq &&
                  check.getRhs() == bound && isSize(check.getLhs()) && check->hasOneUse() &&
                  isa<krnl::RequireOp>(*check->user_begin()) &&
                  check->user_begin()->getBlock() == buffer.getParentBlock();
         });
}

} // namespace

void markOverwrittenArguments(scf::ParallelOp nest) {
  auto function = dyn_cast<func::FuncOp>(nest->getParentOp());
  for (auto store : nest.getOps<memref::StoreOp>()) {
    auto argument = dyn_cast<BlockArgument>(store.getMemref());
    if (!function || !argument || !function.getBody().hasOneBlock() ||
        !llvm::equal(store.getIndices(), nest.getInductionVars()))
      continue;
    bool isFilled = llvm::all_of(llvm::enumerate(nest.getUpperBound()), [&](auto bound) {
      return isSizeOf(bound.value(), store.getMemref(), bound.index());
    });
    bool isFirstUse = llvm::all_of(argument.getUsers(), [&](Operation *user) {
      return user == store || isa<memref::DimOp>(user) ||
             nest->isBeforeInBlock(function.front().findAncestorOpInBlock(*user));
    });
    if (isFilled && isFirstUse)
      function.setArgAttr(argument.getArgNumber(), krnl::overwrittenAttrName,
                          UnitAttr::get(nest.getContext()));
  }
}

} // namespace stairwell
