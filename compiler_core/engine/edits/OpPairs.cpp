// The ops of two paired blocks are aligned in rounds, each within the gaps that the last left, by
// ever looser keys. Then the blocks inside each pair are. Value names play no part.

#include "compiler_core/engine/edits/OpPairs.h"

#include "compiler_core/stages/text/Alignment.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;

namespace stairwell {
namespace {

constexpr int roundCount = 4;

/// What an edit cannot change in an op without making it another.
uint64_t skeletonOf(Operation *op) {
  llvm::hash_code hash = llvm::hash_combine(op->getNumOperands(), op->getNumResults(),
                                            op->hasTrait<OpTrait::IsTerminator>());
  for (Block *successor : op->getSuccessors())
    hash = llvm::hash_combine(
        hash, std::distance(successor->getParent()->begin(), successor->getIterator()));
  for (Region &region : op->getRegions()) {
    hash = llvm::hash_combine(hash, op->getName());
    for (Block &block : region)
      hash = llvm::hash_combine(hash, block.getNumArguments());
  }
  return hash;
}

/// If a key is more frequent on one side, nothing tells which of its ops is which.
void spoilDoubtfulKeys(MutableArrayRef<uint64_t> first, ArrayRef<uint64_t> second) {
  std::unordered_map<uint64_t, int> surplus;
  for (uint64_t key : first)
    ++surplus[key];
  for (uint64_t key : second)
    --surplus[key];
  for (uint64_t &key : first)
    if (surplus[key] != 0)
      key = 0;
}

} // namespace

OpKeys::OpKeys(ModuleOp module, ArrayRef<uint64_t> nodes) : ids(module), keys(ids.size()) {
  for (auto [id, op] : llvm::enumerate(ids.ops())) {
    keys[id].form = llvm::hash_combine(op->getName(), op->getPropertiesAsAttribute(),
                                       op->getRawDictionaryAttrs(), TypeRange(op->getResults()));
    keys[id].nodes = nodes.size() == keys.size() ? nodes[id] : 0;
    keys[id].uses = std::max<int64_t>(
        1, llvm::count_if(op->getUsers(), std::not_fn(llvm::IsaPred<func::ReturnOp>)));
    kin[{op->getName(), keys[id].nodes}].push_back(op);
  }
  module->walk([&](Operation *op) {
    Keys &own = keys[ids.idOf(op)];
    own.content = own.form;
    for (Region &region : op->getRegions())
      for (Block &block : region) {
        own.content = llvm::hash_combine(own.content, TypeRange(block.getArguments()));
        for (Operation &inner : block)
          own.content = llvm::hash_combine(own.content, (*this)[&inner].context);
      }
    own.context = own.content;
    for (Value operand : op->getOperands()) {
      auto argument = dyn_cast<BlockArgument>(operand);
      own.context = llvm::hash_combine(
          own.context, argument ? argument.getArgNumber() : (*this)[operand.getDefiningOp()].form);
    }
  });
}

ArrayRef<Operation *> OpKeys::kinOf(Operation *op, const OpKeys &owner) const {
  auto found = kin.find({op->getName(), owner[op].nodes});
  return found == kin.end() ? ArrayRef<Operation *>() : found->second;
}

OpPairs::OpPairs(const OpKeys &left, const OpKeys &right, Purpose purpose)
    : left(left), right(right), purpose(purpose) {
  pair(left.ids.module(), right.ids.module());
  if (purpose != Identity)
    return;
  // An op that has moved, as into a fused op or out of one, is known by its nodes.
  for (Operation *op : left.ids.ops()) {
    ArrayRef<Operation *> found = right.kinOf(op, left);
    if (left[op].nodes != 0 && found.size() == 1 && left.kinOf(op, left).size() == 1 &&
        !ops.contains(op) && !ops.contains(found.front()))
      pair(op, found.front());
  }
}

Value OpPairs::operator[](Value value) const {
  if (auto result = dyn_cast<OpResult>(value)) {
    Operation *other = (*this)[result.getOwner()];
    bool fits = other && other->getNumResults() == result.getOwner()->getNumResults();
    return fits ? other->getResult(result.getResultNumber()) : Value();
  }
  auto argument = cast<BlockArgument>(value);
  Block *other = (*this)[argument.getOwner()];
  bool fits = other && other->getNumArguments() == argument.getOwner()->getNumArguments();
  return fits ? other->getArgument(argument.getArgNumber()) : Value();
}

void OpPairs::pair(Operation *first, Operation *second) {
  ops[first] = second;
  ops[second] = first;
  for (auto [firstRegion, secondRegion] : llvm::zip(first->getRegions(), second->getRegions()))
    if (firstRegion.getBlocks().size() == secondRegion.getBlocks().size())
      for (auto [firstBlock, secondBlock] : llvm::zip(firstRegion, secondRegion))
        pairOpsIn(firstBlock, secondBlock);
}

SmallVector<uint64_t, 4> OpPairs::roundsOf(Operation *op, const OpKeys &owner) const {
  using llvm::hash_combine;
  const OpKeys::Keys &keys = owner[op];
  // Nodes with no name of their own are numbered, so the second round does without nodes.
  if (purpose == Identity)
    return {hash_combine(keys.context, keys.nodes), keys.context,
            hash_combine(keys.form, keys.nodes), hash_combine(op->getName(), keys.nodes)};
  uint64_t skeleton = skeletonOf(op);
  return {hash_combine(skeleton, keys.context), hash_combine(skeleton, keys.form),
          hash_combine(skeleton, op->getName()), skeleton};
}

void OpPairs::pairOpsIn(Block &first, Block &second) {
  blocks[&first] = &second;
  blocks[&second] = &first;
  struct Side {
    std::vector<Operation *> ops;
    std::array<std::vector<uint64_t>, roundCount> keys;
  };
  auto sideOf = [&](Block &block, const OpKeys &owner) {
    Side side;
    for (Operation &op : block) {
      if (ops.contains(&op))
        continue;
      side.ops.push_back(&op);
      for (auto [round, key] : llvm::zip_equal(side.keys, roundsOf(&op, owner)))
        round.push_back(key);
    }
    return side;
  };
  Side lefts = sideOf(first, left), rights = sideOf(second, right);
  const Match sizes{static_cast<int32_t>(lefts.ops.size()),
                    static_cast<int32_t>(rights.ops.size())};

  std::vector<Match> pairs;
  for (int round = 0; round < roundCount; ++round) {
    std::vector<Match> refined;
    forEachGap(pairs, sizes, [&](Match begin, Match end) {
      auto leftKeys = MutableArrayRef(lefts.keys[round]).slice(begin.left, end.left - begin.left);
      auto rightKeys = ArrayRef(rights.keys[round]).slice(begin.right, end.right - begin.right);
      if (purpose == Identity || round == roundCount - 1)
        spoilDoubtfulKeys(leftKeys, rightKeys);
      for (Match found : align(leftKeys, rightKeys))
        refined.push_back({begin.left + found.left, begin.right + found.right});
      if (end.left < sizes.left)
        refined.push_back(end);
    });
    pairs = std::move(refined);
  }
  for (Match found : pairs)
    pair(lefts.ops[found.left], rights.ops[found.right]);
}

} // namespace stairwell
