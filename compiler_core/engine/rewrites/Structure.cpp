#include "compiler_core/engine/rewrites/Structure.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace stairwell {

size_t hashOfForm(Operation *op) {
  return llvm::hash_combine(op->getName(), op->getRawDictionaryAttrs(), op->hashProperties(),
                            TypeRange(op->getResultTypes()));
}

size_t hashOfStructure(Operation *top, PureOps pureOps) {
  DenseMap<Value, size_t> values;
  size_t whole = 0;
  top->walk<WalkOrder::PreOrder>([&](Operation *op) {
    size_t own = hashOfForm(op);
    for (Value operand : op->getOperands())
      own = llvm::hash_combine(own, values.lookup(operand));
    if (pureOps == PureOps::InPlace || op->getNumRegions() > 0 || !wouldOpBeTriviallyDead(op))
      own = whole = llvm::hash_combine(whole, own);
    for (OpResult result : op->getResults())
      values[result] = llvm::hash_combine(own, result.getResultNumber());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          values[argument] = whole = llvm::hash_combine(whole, argument.getType());
  });
  return whole;
}

} // namespace stairwell
