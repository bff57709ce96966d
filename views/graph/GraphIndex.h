#pragma once

#include "compiler_core/records/Graph.pb.h"

#include <QRectF>
#include <QString>

#include <vector>

namespace stairwell {

inline QRectF rectOf(const records::Graph::Box &box) {
  return {box.x(), box.y(), box.width(), box.height()};
}

/// Answers questions about a graph. Nodes are named by their positions; -1 is none.
class GraphIndex {
public:
  using Node = records::Graph::Node;

  GraphIndex() = default;
  explicit GraphIndex(records::Graph graph) : record(std::move(graph)) {}

  const records::Graph &graph() const { return record; }
  const Node &operator[](int node) const { return record.nodes(node); }
  int size() const { return record.nodes_size(); }
  bool isEmpty() const { return size() <= 1; }
  QRectF bounds() const { return size() == 0 ? QRectF() : rectOf(record.nodes(0).box()); }

  /// The node itself, or the closed group that hides it.
  int shownAs(int node) const;
  /// The nodes without children in or at a node.
  std::vector<int> leavesOf(int node) const;
  std::vector<int> usersOf(int node) const;
  int withKey(const std::string &key) const;

  /// What picking a node picks.
  std::vector<int> opsOf(int node) const;
  /// The nodes that stand for any of `ops`, which ascend. If there are none, those that write such
  /// a buffer or use such a weight, and failing that, those that call a function with such an op.
  std::vector<int> nodesOf(const std::vector<int> &ops) const;

  /// The node that plays the part of `node` of another stage's graph.
  int counterpartOf(const GraphIndex &other, int node) const;
  /// Those whose title, ONNX names or rows contain `text`, in either case.
  std::vector<int> search(const QString &text) const;

private:
  records::Graph record;
};

} // namespace stairwell
