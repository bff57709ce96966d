#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/loops/ir/KrnlDialect.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace stairwell {
namespace {

bool writes(Operation *op, Value buffer) {
  // It claims to, so that it is not erased.
  if (isa<memref::PrefetchOp>(op))
    return false;
  auto effects = dyn_cast<MemoryEffectOpInterface>(op);
  if (!effects)
    return !op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
           !op->hasTrait<OpTrait::IsTerminator>();
  SmallVector<MemoryEffects::EffectInstance> all;
  effects.getEffects(all);
  return llvm::any_of(all, [&](const MemoryEffects::EffectInstance &effect) {
    return isa<MemoryEffects::Write, MemoryEffects::Free>(effect.getEffect()) &&
           (!effect.getValue() || effect.getValue() == buffer);
  });
}

/// Follows a buffer through views, control flow and calls.
bool isWritten(Value argument, SymbolTableCollection &symbols) {
  SetVector<Value> aliases;
  auto add = [&](ValueRange values) {
    for (Value value : values)
      if (isa<BaseMemRefType>(value.getType()))
        aliases.insert(value);
  };
  add(argument);
  for (size_t next = 0; next < aliases.size(); ++next) {
    for (OpOperand &use : aliases[next].getUses()) {
      Operation *user = use.getOwner();
      if (auto call = dyn_cast<func::CallOp>(user)) {
        auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(call, call.getCalleeAttr());
        if (!callee || callee.isExternal())
          return true;
        add(callee.getArgument(use.getOperandNumber()));
        add(call.getResults());
        continue;
      }
      if (writes(user, use.get()))
        return true;
      for (Block *successor : user->getSuccessors())
        add(successor->getArguments());
      Operation *carrier = user->hasTrait<OpTrait::IsTerminator>() ? user->getParentOp() : user;
      add(carrier->getResults());
      if (isa<RegionBranchOpInterface>(carrier))
        for (Region &region : carrier->getRegions())
          add(region.getArguments());
    }
  }
  return false;
}

} // namespace

SmallVector<unsigned> writtenArguments(func::FuncOp function) {
  SymbolTableCollection symbols;
  SmallVector<unsigned> written;
  for (BlockArgument argument : function.getArguments())
    if (!function.getArgAttr(argument.getArgNumber(), krnl::poolAttrName) &&
        isWritten(argument, symbols))
      written.push_back(argument.getArgNumber());
  return written;
}

} // namespace stairwell
