#pragma once

#include "views/graph/GraphIndex.h"

#include <QGraphicsScene>
#include <QHash>

namespace stairwell {

/// Holds an item for each shown node and edge of a graph, and what is marked among them.
class GraphScene : public QGraphicsScene {
  Q_OBJECT

public:
  /// A node, and maybe a part of it.
  struct Hit {
    int node = -1;
    int row = -1;
    int output = -1;
    bool opener = false;
  };

  explicit GraphScene(QObject *parent = nullptr);

  /// Returns the graph before. Nothing is marked afterwards.
  GraphIndex setGraph(records::Graph graph);
  const GraphIndex &nodes() const { return index; }

  /// Marks some nodes, hidden ones by their groups, and the buffers and weights among `ops`.
  void mark(const std::vector<int> &nodes, std::vector<int> ops);
  bool isMarked(int node) const { return marked[node]; }
  bool isMarkedOp(int op) const { return std::ranges::binary_search(markedOps, op); }

  /// By ONNX node, the milliseconds of each of its kernels. Nodes are then coloured by their time
  /// instead of their kind.
  void setHeat(QHash<QString, QList<double>> milliseconds);
  double millisecondsOf(int node) const { return heat[node]; }

  int leafCount(int node) const { return leafCounts[node]; }
  QColor fillOf(int node) const;
  /// What a node stands on.
  QColor groundOf(int node) const;
  QRectF openerOf(int node) const;

  Hit hitAt(QPointF point) const;
  QString toolTipOf(Hit hit) const;

Q_SIGNALS:
  /// Another graph, or other marks or colours.
  void appearanceChanged();

private:
  void spreadHeat();

  GraphIndex index;
  std::vector<bool> marked;
  std::vector<int> markedOps;
  std::vector<int> leafCounts;
  QHash<QString, QList<double>> heatByName;
  std::vector<double> heat;
  double hottest = 0;
};

} // namespace stairwell
