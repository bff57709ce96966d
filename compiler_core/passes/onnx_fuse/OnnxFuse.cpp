// A group has one result, so it can stand where its last op stood and no cycle can arise.
//
// 1. Each contraction and window grows forward over its users, then each reduction does. A group
//    may pass through several values on its way (GELU reads its input twice), but it ends at the
//    last point where one value alone left it.
// 2. From the end of the block backwards, each group takes in the producers that nothing else uses.
//    An op that is still free then starts a group of its own.

#include "compiler_core/dialects/onnx/Fusion.h"
#include "compiler_core/dialects/onnx/Geometry.h"
#include "compiler_core/dialects/onnx/GraphOps.h"
#include "compiler_core/dialects/onnx/MovementOps.h"
#include "compiler_core/dialects/onnx/Rewriting.h"

#include "mlir/Pass/Pass.h"

#include <deque>
#include <set>

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {

#define GEN_PASS_DECL_ONNXFUSE
#define GEN_PASS_DEF_ONNXFUSE
#include "compiler_core/passes/onnx_fuse/Pass.h.inc"

namespace {

/// Larger kernels run out of registers, and are shared less.
constexpr size_t mostOps = 40;

using Group = SmallVector<Operation *>;

struct Member {
  Group *group = nullptr;
  /// The movement or contraction through which the group reads this op; null for none.
  Operation *readThrough = nullptr;
  bool feedsContraction = false;
};

class BlockFusion {
public:
  BlockFusion(Block &block, Shapes &shapes) : block(block), shapes(shapes) {}

  std::deque<Group> findGroups() {
    for (Operation &op : block)
      if (Role role = roleOf(&op, shapes); role == Role::Contraction || role == Role::Window)
        growForward(&op);
    for (Operation &op : block)
      if (!members.contains(&op) && roleOf(&op, shapes) == Role::Reduction)
        growForward(&op);
    for (Operation &op : llvm::reverse(block))
      if (!members.contains(&op) && roleOf(&op, shapes) != Role::Unfusable) {
        Member member = asProducer(&op).value_or(Member());
        join(&op, member.group ? member : Member{&groups.emplace_back()});
      }
    return std::move(groups);
  }

private:
  void join(Operation *op, Member member) {
    member.group->push_back(op);
    members[op] = member;
  }

  void growForward(Operation *anchor) {
    auto isEarlier = [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); };
    std::set<Operation *, decltype(isEarlier)> waiting(isEarlier);
    Group grown;
    size_t lastSingleExit = 0;
    for (Operation *op = anchor;;) {
      grown.push_back(op);
      if (waiting.empty())
        lastSingleExit = grown.size();
      for (Operation *user : op->getUsers())
        waiting.insert(block.findAncestorOpInBlock(*user));
      if (waiting.empty() || grown.size() == mostOps || isa<TransposeOp>(op))
        break;
      op = waiting.extract(waiting.begin()).value();
      if (members.contains(op) || !mayFollow(op, anchor, shapes))
        break;
    }
    Group &group = groups.emplace_back();
    for (Operation *op : ArrayRef(grown).take_front(lastSingleExit))
      join(op, {&group});
  }

  /// The place that `op` can take in the group of its users, if they agree on one.
  std::optional<Member> asProducer(Operation *op) {
    std::optional<Member> agreed;
    for (OpOperand &use : op->getUses()) {
      std::optional<Member> own = asProducerFor(op, use);
      if (!own ||
          (agreed && (own->group != agreed->group || own->readThrough != agreed->readThrough)))
        return std::nullopt;
      agreed = own;
    }
    return agreed;
  }

  std::optional<Member> asProducerFor(Operation *op, OpOperand &use) {
    Operation *user = use.getOwner();
    Member member = members.lookup(user);
    if (!member.group || member.group->size() >= mostOps || !readsElements(use, shapes))
      return std::nullopt;
    Role role = roleOf(user, shapes);
    if (role == Role::Movement || role == Role::Contraction)
      member.readThrough = user;
    member.feedsContraction |= role == Role::Contraction;
    if (member.feedsContraction)
      return suitsContraction(op) ? std::optional(member) : std::nullopt;
    bool isReadAgain =
        role == Role::Window ||
        ((role == Role::Elementwise || isa<ExpandOp>(user)) &&
         product(shapes.shapeOf(use.get())) != product(shapes.shapeOf(user->getResult(0))));
    return isReadAgain ? std::nullopt : std::optional(member);
  }

  /// A contraction reads along its operand's last axis many times, so that axis must be dense or
  /// short.
  bool suitsContraction(Operation *op) {
    constexpr int64_t shortAxis = 16;
    if (!isa<TransposeOp>(op))
      return onlyReindexes(op);
    ArrayRef<Size> shape = shapes.shapeOf(op->getResult(0));
    return permutationOf(op, shape.size()).back() + 1 == std::ssize(shape) ||
           shape.back().constant().value_or(shortAxis) < shortAxis;
  }

  Block &block;
  Shapes &shapes;
  std::deque<Group> groups;
  DenseMap<Operation *, Member> members;
};

void wrap(const Group &group) {
  Operation *last = group.back();
  OpBuilder builder(last);
  OperationState state(
      builder.getFusedLoc(llvm::map_to_vector(group, [](Operation *op) { return op->getLoc(); })),
      FusedOp::getOperationName(), {}, last->getResultTypes());
  Block &body = state.addRegion()->emplaceBlock();
  last->replaceAllUsesWith(builder.create(state));
  for (Operation *op : group)
    op->moveBefore(&body, body.end());
  builder.setInsertionPointToEnd(&body);
  YieldOp::create(builder, last->getLoc(), last->getResults());
}

struct OnnxFusePass : impl::OnnxFuseBase<OnnxFusePass> {
  void runOnOperation() override {
    auto fuse = [](FunctionOpInterface function, Shapes &shapes) {
      SmallVector<Group> groups;
      function.walk([&](Block *block) {
        if (!isa<FusedOp>(block->getParentOp()))
          llvm::append_range(groups, BlockFusion(*block, shapes).findGroups());
      });
      for (Group &group : groups)
        llvm::sort(group, [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
      llvm::for_each(groups, wrap);
      return success();
    };
    if (failed(forEachGraph(getOperation(), fuse)))
      signalPassFailure();
  }
};

} // namespace
} // namespace stairwell
