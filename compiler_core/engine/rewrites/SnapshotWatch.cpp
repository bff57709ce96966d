#include "compiler_core/engine/rewrites/SnapshotWatch.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Iterators.h"

using namespace mlir;

namespace stairwell {
namespace {

/// The casts that hold a snapshot together.
class Casts {
public:
  Value to(Type type, ValueRange from, Operation *before) {
    if (from.size() == 1 && from.front().getType() == type)
      return from.front();
    OpBuilder builder(before);
    made.push_back(UnrealizedConversionCastOp::create(builder, before->getLoc(), type, from));
    return made.back()->getResult(0);
  }

  void eraseUnused() {
    for (Operation *cast : llvm::reverse(made))
      if (cast->use_empty())
        cast->erase();
    made.clear();
  }

private:
  SmallVector<Operation *> made;
};

void prependDraft(Block &draft, Block &old, Casts &casts) {
  Operation *first = &old.front();
  for (auto [drafted, argument] : llvm::zip(draft.getArguments(), old.getArguments()))
    drafted.replaceAllUsesWith(casts.to(drafted.getType(), argument, first));
  old.getOperations().splice(first->getIterator(), draft.getOperations());
  draft.erase();
}

/// Gives each operand that would lack a definition in reach, once `going` is gone, a stand-in.
void standInForLostValues(ModuleOp module, const DenseSet<Operation *> &going) {
  auto isLost = [&](Value value, Operation *user) {
    if (!value || going.contains(value.getDefiningOp()))
      return true;
    Region *home = value.getParentBlock() ? value.getParentRegion() : nullptr;
    return !home || !home->isAncestor(user->getParentRegion());
  };
  DenseMap<std::pair<Value, Block *>, Value> standIns;
  Casts casts;
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (going.contains(op))
      return WalkResult::skip();
    for (OpOperand &operand : op->getOpOperands()) {
      Value value = operand.get();
      if (!isLost(value, op))
        continue;
      Value &standIn = standIns[{value, op->getBlock()}];
      if (!standIn)
        standIn = casts.to(value ? value.getType() : NoneType::get(op->getContext()), {}, op);
      operand.set(standIn);
    }
    return WalkResult::advance();
  });
}

} // namespace

OwningOpRef<ModuleOp> SnapshotWatch::snapshot() const {
  IRMapping copies;
  OwningOpRef<ModuleOp> module = cast<ModuleOp>(top->clone(copies));
  Casts casts;
  if (draftBody)
    prependDraft(*copies.lookup(draftBody), *copies.lookup(oldBody), casts);

  DenseSet<Operation *> going;
  for (const Deferred &each : deferred)
    if (Operation *op = copies.lookupOrNull(each.op))
      going.insert(op);
  auto isGoing = [&](Operation *op) {
    while (op && !going.contains(op))
      op = op->getParentOp();
    return op != nullptr;
  };
  for (const Deferred &each : deferred) {
    Operation *op = copies.lookupOrNull(each.op);
    if (!op || isGoing(op->getParentOp()))
      continue;
    for (auto [result, value] : llvm::zip(op->getResults(), each.values)) {
      // The draft's arguments are gone by now.
      bool isArgumentOfDraft = draftBody && llvm::is_contained(draftBody->getArguments(), value);
      Value copy =
          isArgumentOfDraft
              ? copies.lookup(oldBody)->getArgument(cast<BlockArgument>(value).getArgNumber())
              : copies.lookupOrNull(value);
      if (copy && !result.use_empty())
        result.replaceAllUsesWith(casts.to(result.getType(), copy, op));
    }
  }
  standInForLostValues(*module, going);
  auto outermost =
      llvm::filter_to_vector(going, [&](Operation *op) { return !isGoing(op->getParentOp()); });
  for (Operation *op : outermost)
    op->dropAllReferences();
  casts.eraseUnused();
  for (Operation *op : outermost)
    op->erase();
  return module;
}

void SnapshotWatch::onUndo(int64_t serial) {
  for (; !deferred.empty() && deferred.back().serial >= serial; deferred.pop_back())
    positions.erase(deferred.back().op);
}

void SnapshotWatch::onDeferred(Operation *op, ValueRange values) {
  if (positions.try_emplace(op, deferred.size()).second)
    deferred.push_back({nextSerial, op, values});
}

bool SnapshotWatch::onErase(Operation *op) {
  bool wasDeferred = positions.contains(op);
  if (!positions.empty())
    op->walk([&](Operation *inner) {
      if (auto found = positions.find(inner); found != positions.end()) {
        deferred[found->second].op = nullptr;
        positions.erase(found);
      }
    });
  return wasDeferred;
}

void SnapshotWatch::onDraft(Block *old, Block *draft) {
  std::tie(oldBody, draftBody) = std::pair(old, draft);
  deferred.clear();
  positions.clear();
}

} // namespace stairwell
