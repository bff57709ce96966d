#include "compiler_core/queries/graph/ValueAccess.h"

#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace stairwell {
namespace {

constexpr ValueUse readsAndWrites{.reads = true, .writes = true};

void merge(ValueUse &into, ValueUse more) {
  into.reads |= more.reads;
  into.writes |= more.writes;
}

} // namespace

mlir::Value viewedBuffer(mlir::Value value) {
  while (auto view = value.getDefiningOp<mlir::ViewLikeOpInterface>()) {
    llvm::StringRef name = view->getName().getStringRef();
    if (name == "krnl.getref" || name == "memref.view" || !isBuffer(value) ||
        !isBuffer(view.getViewSource()))
      break;
    value = view.getViewSource();
  }
  return value;
}

mlir::FunctionOpInterface ValueAccess::calleeOf(mlir::Operation *op) {
  auto call = mlir::dyn_cast<mlir::CallOpInterface>(op);
  auto callee = mlir::dyn_cast_or_null<mlir::FunctionOpInterface>(
      call ? call.resolveCallableInTable(&symbols) : nullptr);
  return callee && !callee.isExternal() ? callee : nullptr;
}

llvm::SmallVector<ValueUse> ValueAccess::ofArguments(mlir::FunctionOpInterface function) {
  // The first entry is what a recursive call sees.
  auto [known, isNew] = functions.try_emplace(function, function.getNumArguments(), readsAndWrites);
  if (!isNew)
    return known->second;
  llvm::SmallVector<ValueUse> arguments(function.getNumArguments());
  function.getFunctionBody().walk([&](mlir::Operation *op) {
    for (auto [operand, access] : llvm::zip(op->getOperands(), ofOperands(op)))
      if (auto argument = mlir::dyn_cast<mlir::BlockArgument>(viewedBuffer(operand));
          argument && argument.getOwner() == &function.front())
        merge(arguments[argument.getArgNumber()], access);
  });
  return functions[function] = arguments;
}

llvm::SmallVector<ValueUse> ValueAccess::ofOperands(mlir::Operation *op) {
  if (auto callee = calleeOf(op); callee && callee.getNumArguments() == op->getNumOperands())
    return ofArguments(callee);

  // It claims effects only so that it is not removed.
  if (op->getName().stripDialect() == "prefetch")
    return llvm::SmallVector<ValueUse>(op->getNumOperands());
  llvm::SmallVector<ValueUse> operands(op->getNumOperands(), {.reads = true});
  if (op->hasTrait<mlir::OpTrait::IsTerminator>() || llvm::none_of(op->getOperands(), isBuffer))
    return operands;
  auto stated = mlir::dyn_cast<mlir::MemoryEffectOpInterface>(op);
  llvm::SmallVector<mlir::MemoryEffects::EffectInstance> effects;
  if (stated)
    stated.getEffects(effects);
  bool known = stated || op->hasTrait<mlir::OpTrait::HasRecursiveMemoryEffects>();
  for (auto [operand, access] : llvm::zip(op->getOperands(), operands)) {
    if (!isBuffer(operand))
      continue;
    access = known ? ValueUse{} : readsAndWrites;
    for (const mlir::MemoryEffects::EffectInstance &effect : effects)
      if (!effect.getValue() || effect.getValue() == operand)
        merge(access, {.reads = mlir::isa<mlir::MemoryEffects::Read>(effect.getEffect()),
                       .writes = mlir::isa<mlir::MemoryEffects::Write>(effect.getEffect())});
  }
  return operands;
}

Accesses ValueAccess::of(mlir::Operation *op) {
  Accesses accesses;
  op->walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *inner) {
    for (auto [operand, access] : llvm::zip(inner->getOperands(), ofOperands(inner))) {
      mlir::Value value = viewedBuffer(operand);
      if ((access.reads || access.writes) &&
          !op->isAncestor(value.getParentRegion()->getParentOp()))
        merge(accesses[value], access);
    }
  });
  return accesses;
}

} // namespace stairwell
