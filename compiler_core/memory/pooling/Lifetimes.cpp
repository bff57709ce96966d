#include "compiler_core/memory/pooling/Lifetimes.h"

#include "compiler_core/memory/pooling/Pools.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;

namespace stairwell::pooling {
namespace {

bool isBranch(Operation *op) { return isa<scf::IfOp, scf::IndexSwitchOp, affine::AffineIfOp>(op); }

bool isSequential(Operation *op) {
  return isBranch(op) || isa<scf::ForOp, scf::WhileOp, affine::AffineForOp>(op);
}

bool isMemRef(Type type) { return isa<BaseMemRefType>(type); }

bool isView(Operation *op) {
  return isa<ViewLikeOpInterface>(op) && op->getNumResults() == 1 &&
         isMemRef(op->getResult(0).getType()) &&
         llvm::count_if(op->getOperandTypes(), isMemRef) == 1;
}

bool leavesContentsAlone(Operation *op) {
  return isView(op) || isa<memref::DimOp, memref::RankOp, memref::DeallocOp>(op);
}

bool accessesMemory(Operation *root) {
  return root
      ->walk([](Operation *op) {
        const bool accesses = llvm::any_of(op->getOperandTypes(), isMemRef) &&
                              !leavesContentsAlone(op) && !op->hasTrait<OpTrait::IsTerminator>();
        return accesses ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Whether the op may hand the buffer, or its address, on to others.
bool letsEscape(OpOperand &operand, SymbolTableCollection &symbols) {
  Operation *op = operand.getOwner();
  // A function of the module that is no kernel may keep the buffer, or free it.
  if (auto call = dyn_cast<func::CallOp>(op)) {
    auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(call, call.getCalleeAttr());
    if (!callee.isExternal() && !callee->hasAttr(krnl::kernelAttrName))
      return true;
  }
  if (op->hasTrait<OpTrait::IsTerminator>() || llvm::any_of(op->getResultTypes(), isMemRef) ||
      isa<RegionBranchOpInterface>(op) || !op->isRegistered())
    return true;
  if (isa<memref::StoreOp, affine::AffineStoreOp>(op))
    return operand.getOperandNumber() == 0;
  // An op that takes a buffer and does not touch it gives some other handle on it.
  return op->getNumResults() > 0 && isMemoryEffectFree(op);
}

} // namespace

bool runsSequentially(Operation *op) {
  for (; op->getParentRegion()->hasOneBlock(); op = op->getParentOp())
    if (!isSequential(op->getParentOp()))
      return isa<func::FuncOp>(op->getParentOp());
  return false;
}

Lifetimes::Lifetimes(func::FuncOp function) {
  std::vector<Operation *> definitions;
  DenseSet<Operation *> opened;
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isa<memref::AllocOp, krnl::GetRefOp>(op) || isPool(op->getResult(0)))
      return;
    definitions.push_back(op);
    if (runsSequentially(op))
      for (Operation *parent = op->getParentOp(); parent != function;
           parent = parent->getParentOp())
        opened.insert(parent);
  });
  numberSteps(function.getBody(), opened);
  SymbolTableCollection symbols;
  for (Operation *definition : definitions) {
    positions[definition] = lifetimes.size();
    lifetimes.push_back(follow(definition, symbols));
  }
}

void Lifetimes::numberSteps(Region &region, const DenseSet<Operation *> &opened) {
  for (Operation &op : region.getOps()) {
    const int begin = stepOps.size();
    if (opened.contains(&op)) {
      for (Region &inner : op.getRegions())
        numberSteps(inner, opened);
    } else if (accessesMemory(&op)) {
      stepOps.push_back(&op);
      isStep.insert(&op);
    } else {
      continue;
    }
    spans[&op] = {begin, stepOps.size()};
  }
}

Lifetime Lifetimes::follow(Operation *definition, SymbolTableCollection &symbols) const {
  Lifetime lifetime{.definition = definition, .aliases = {definition->getResult(0)}};
  // Blocks may run in any order, and more than once.
  lifetime.escapes = !definition->getParentOfType<func::FuncOp>().getBody().hasOneBlock();
  for (size_t next = 0; next < lifetime.aliases.size(); ++next) {
    for (OpOperand &use : lifetime.aliases[next].getUses()) {
      if (isView(use.getOwner()))
        lifetime.aliases.push_back(use.getOwner()->getResult(0));
      if (leavesContentsAlone(use.getOwner()))
        continue;
      lifetime.escapes |= letsEscape(use, symbols);
      addAccess(lifetime, use);
    }
  }
  llvm::sort(lifetime.accesses, [](const Access &a, const Access &b) { return a.step < b.step; });
  if (lifetime.escapes) {
    lifetime.lower = 0;
    lifetime.upper = stepOps.size();
    lifetime.first = lifetime.last = nullptr;
  }
  return lifetime;
}

void Lifetimes::addAccess(Lifetime &lifetime, OpOperand &operand) const {
  Operation *step = operand.getOwner();
  while (step && !isStep.contains(step))
    step = step->getParentOp();
  if (!step)
    return;
  lifetime.accesses.push_back({spans.at(step).first, &operand});

  Operation *extent = step;
  for (Operation *parent = step->getParentOp(); !parent->isAncestor(lifetime.definition);
       parent = parent->getParentOp())
    if (!isBranch(parent))
      extent = parent;
  const auto [lower, upper] = spans.at(extent);
  if (!lifetime.first || lower < lifetime.lower) {
    lifetime.lower = lower;
    lifetime.first = extent;
  }
  if (!lifetime.last || upper > lifetime.upper) {
    lifetime.upper = upper;
    lifetime.last = extent;
  }
}

AccessKind kindOf(OpOperand &operand, SymbolTableCollection &symbols) {
  if (auto call = dyn_cast<func::CallOp>(operand.getOwner())) {
    auto callee = symbols.lookupNearestSymbolFrom<func::FuncOp>(call, call.getCalleeAttr());
    auto access =
        callee.getArgAttrOfType<StringAttr>(operand.getOperandNumber(), krnl::accessAttrName);
    return access ? AccessKind{access != "write", access != "read"} : AccessKind{};
  }
  const bool reads = hasEffect<MemoryEffects::Read>(operand.getOwner(), operand.get());
  const bool writes = hasEffect<MemoryEffects::Write>(operand.getOwner(), operand.get());
  return reads || writes ? AccessKind{reads, writes} : AccessKind{};
}

} // namespace stairwell::pooling
