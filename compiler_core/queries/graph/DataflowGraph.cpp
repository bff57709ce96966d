#include "compiler_core/queries/graph/DataflowGraph.h"

#include "compiler_core/queries/graph/Dataflow.h"
#include "compiler_core/queries/graph/GraphLayout.h"
#include "compiler_core/queries/graph/Groups.h"

namespace stairwell {
namespace {

using Node = records::Graph::Node;

/// A group counts as added if all in it is, and as modified if anything in it changed.
Node::Change markChanges(records::Graph &graph, int index, const std::vector<bool> &altered) {
  Node &node = *graph.mutable_nodes(index);
  bool allAdded = true, anyChanged = false;
  for (int child : node.children()) {
    Node::Change change = markChanges(graph, child, altered);
    allAdded &= change == Node::ADDED;
    anyChanged |= change != Node::SAME;
  }
  if (node.kind() == Node::OP || node.kind() == Node::REGION) {
    auto changedIn = [&](int first, int end) {
      return std::find(altered.begin() + first, altered.begin() + end, true) !=
             altered.begin() + end;
    };
    allAdded = altered[node.op()];
    anyChanged =
        changedIn(node.op(), node.end_op()) || changedIn(node.callee_op(), node.callee_end_op());
  }
  node.set_change(!anyChanged ? Node::SAME : allAdded ? Node::ADDED : Node::MODIFIED);
  return node.change();
}

} // namespace

llvm::Expected<records::Graph> drawGraph(const OpIds &ids, const ModelOutline &outline,
                                         const std::vector<bool> &altered,
                                         const records::GraphRequest &request) {
  records::Graph graph = findDataflow(ids, outline, request);
  if (request.steps() <= 0 || !keepNeighbourhood(graph, request))
    groupNodes(graph, outline, request);
  if (std::ssize(altered) == ids.size())
    markChanges(graph, 0, altered);
  if (llvm::Error error = layOutGraph(graph))
    return error;
  return graph;
}

} // namespace stairwell
