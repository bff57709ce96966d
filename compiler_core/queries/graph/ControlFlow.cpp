#include "compiler_core/queries/graph/ControlFlow.h"

#include "compiler_core/queries/graph/NodeText.h"

#include "mlir/IR/RegionGraphTraits.h"
#include "llvm/ADT/SCCIterator.h"

namespace stairwell {
namespace {

using Node = records::Graph::Node;
using Row = records::Graph::Row;

bool isStep(NodeBuilder &nodes, mlir::Operation &op) {
  return op.getNumRegions() > 0 || nodes.access.calleeOf(&op) ||
         op.getName().getStringRef() == "llvm.intr.memcpy";
}

/// Adds the node of a cycle of blocks, or of one block that has nothing else to show.
int addBlocksNode(NodeBuilder &nodes, llvm::ArrayRef<mlir::Block *> blocks, bool isLoop,
                  int parent) {
  auto [first, last] = std::ranges::minmax(
      blocks, {}, [&](mlir::Block *block) { return nodes.ids.idOf(&block->front()); });
  std::vector<std::string> kinds =
      parent == 0 ? nodes.kindsIn(&first->back()) : std::vector<std::string>();
  std::string kind = isLoop ? "loop" : "block";
  int index =
      nodes.addNode(parent, Node::OP, kinds.empty() ? kind : joinedTitle(kinds), &first->back());
  nodes[index].set_category(categoryOf(nodes[index].title()));
  nodes[index].set_op(nodes.ids.idOf(&first->front()));
  nodes[index].set_end_op(nodes.endOf(&last->back()));
  nodes.addRow(index, Row::DETAIL,
               (kinds.empty() ? "" : kind + ", ") +
                   std::to_string(nodes[index].end_op() - nodes[index].op()) + " ops");
  return index;
}

} // namespace

Sources addControlFlow(NodeBuilder &nodes, mlir::Region &body, int parent, const Sources &before) {
  std::vector<std::pair<std::vector<mlir::Block *>, bool>> components;
  bool hasSteps = false;
  for (auto component = llvm::scc_begin(&body); !component.isAtEnd(); ++component) {
    components.emplace_back(*component, component.hasCycle());
    hasSteps |= component.hasCycle() ||
                llvm::any_of(*component->front(), [&](auto &op) { return isStep(nodes, op); });
  }
  llvm::DenseMap<mlir::Block *, Sources> arriving{{&body.front(), before}};
  Sources leaving;
  for (auto &[blocks, isLoop] : llvm::reverse(components)) {
    Sources latest;
    for (mlir::Block *block : blocks)
      latest.insert_range(arriving[block]);
    auto follow = [&](int index) {
      nodes.connect(index, latest);
      latest = onlySource(NodeOutput{index, -1});
    };
    if (blocks.front()->empty())
      continue;
    if (isLoop || !hasSteps)
      follow(addBlocksNode(nodes, blocks, isLoop, parent));
    else
      for (mlir::Operation &op : *blocks.front()) {
        if (!isStep(nodes, op))
          continue;
        int index = nodes.addOpNode(&op, parent);
        mlir::FunctionOpInterface callee = nodes.access.calleeOf(&op);
        if (nodes[index].open() && (callee || !op.getRegion(0).empty()))
          latest = addControlFlow(nodes, callee ? callee.getFunctionBody() : op.getRegion(0), index,
                                  latest);
        nodes[index].set_open(!nodes[index].children().empty());
        if (!nodes[index].open())
          follow(index);
      }
    for (mlir::Block *block : blocks) {
      for (mlir::Block *next : block->getSuccessors())
        arriving[next].insert_range(latest);
      if (block->hasNoSuccessors())
        leaving.insert_range(latest);
    }
  }
  return leaving;
}

} // namespace stairwell
