#pragma once

#include "compiler_core/queries/graph/ModelOutline.h"
#include "compiler_core/queries/graph/ValueAccess.h"
#include "compiler_core/records/Graph.pb.h"
#include "compiler_core/support/ir/OpIds.h"

#include "llvm/ADT/SetVector.h"

namespace stairwell {

/// A node and the position of one of its outputs.
using NodeOutput = std::pair<int, int>;
using Sources = llvm::SmallSetVector<NodeOutput, 2>;

inline Sources onlySource(NodeOutput source) { return {&source, &source + 1}; }

/// Adds nodes to a graph, and gives them their titles and keys.
class NodeBuilder {
public:
  NodeBuilder(const OpIds &ids, const ModelOutline &outline, const records::GraphRequest &request,
              records::Graph &graph)
      : ids(ids), outline(outline), request(request), graph(graph) {}

  records::Graph::Node &operator[](int index) { return *graph.mutable_nodes(index); }
  int size() const { return graph.nodes_size(); }

  /// `op` is null for a node that stands for none.
  int addNode(int parent, records::Graph::Node::Kind kind, const std::string &title,
              mlir::Operation *op);
  /// Loops and calls are titled by what they compute, unless the region around them says so
  /// already. The node is marked open if the request asks for its body.
  int addOpNode(mlir::Operation *op, int parent);
  void addRow(int index, records::Graph::Row::Kind kind, const std::string &text, int target = -1);
  void connect(int index, const Sources &from);

  /// What a fused op or a piece of lowered code computes, in the model's terms.
  std::vector<std::string> kindsIn(mlir::Operation *op) const;
  /// The id after the last op inside `op`.
  int endOf(mlir::Operation *op) const;

  const OpIds &ids;
  ValueAccess access;

private:
  /// A product or a convolution comes first, since it should decide the title and the group.
  llvm::SmallVector<llvm::StringRef> namesOf(mlir::Operation *op) const;

  const ModelOutline &outline;
  const records::GraphRequest &request;
  records::Graph &graph;
  llvm::StringMap<int> keyCounts;
};

} // namespace stairwell
