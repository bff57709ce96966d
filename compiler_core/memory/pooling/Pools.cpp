#include "compiler_core/memory/pooling/Pools.h"

#include "compiler_core/support/ir/Weights.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace stairwell::pooling {

bool isPool(Value value) { return llvm::any_of(value.getUsers(), llvm::IsaPred<krnl::GetRefOp>); }

SmallVector<krnl::GetRefOp> getRefsIn(func::FuncOp function) {
  SmallVector<krnl::GetRefOp> getRefs;
  function.walk([&](krnl::GetRefOp getRef) { getRefs.push_back(getRef); });
  return getRefs;
}

SmallVector<krnl::GetRefOp> unplannedGetRefsIn(func::FuncOp function) {
  DenseSet<Value> unplanned;
  function.walk([&](memref::AllocOp pool) {
    if (!pool->hasAttr(strategyAttribute) &&
        llvm::all_of(pool->getUsers(), llvm::IsaPred<krnl::GetRefOp, memref::DeallocOp>))
      unplanned.insert(pool);
  });
  SmallVector<krnl::GetRefOp> getRefs = getRefsIn(function);
  llvm::erase_if(getRefs,
                 [&](krnl::GetRefOp getRef) { return !unplanned.contains(getRef.getPool()); });
  return getRefs;
}

std::optional<int64_t> elementBytes(MemRefType type) {
  Type element = type.getElementType();
  if (!type.getLayout().isIdentity() || type.getMemorySpace() || !element.isIntOrIndexOrFloat())
    return std::nullopt;
  return stairwell::elementBytes(element);
}

} // namespace stairwell::pooling
