#pragma once

#include "views/graph/GraphScene.h"

#include <QGraphicsView>

#include <optional>

namespace stairwell {

class Minimap;

/// Zooms and pans over a graph, and tells what the user points at.
class GraphCanvas : public QGraphicsView {
  Q_OBJECT

public:
  explicit GraphCanvas(GraphScene &graph);

  double zoom() const { return transform().m11(); }
  /// The point of the viewport that is given, or else its centre, stays where it is.
  void zoomBy(double factor, std::optional<QPointF> fixed = {});
  void fit();
  /// Shows the start of the graph at a size that can be read.
  void showStart();
  bool isAtStart() const { return atStart; }

  /// Where in the viewport the middle of a shown node's title is.
  QPointF placeOf(int node) const;
  void putAt(int node, QPointF place);
  bool shows(int node) const;
  void bringIntoSight(int node);
  /// The closed node nearest to the centre, or -1.
  int centralNode() const;

Q_SIGNALS:
  void clicked(stairwell::GraphScene::Hit hit);
  void toggled(int node);
  /// An arrow key asks for a neighbour, or Return for opening or closing.
  void keyPressed(int key);
  /// By the user's hand.
  void moved();
  void resized(QSize before);

protected:
  void wheelEvent(QWheelEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseReleaseEvent(QMouseEvent *event) override;
  void mouseDoubleClickEvent(QMouseEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;
  void resizeEvent(QResizeEvent *event) override;
  bool viewportEvent(QEvent *event) override;
  void drawBackground(QPainter *painter, const QRectF &area) override;

private:
  /// Sets the zoom, and pans so that `scenePoint` is at `place`.
  void look(double scale, QPointF scenePoint, QPointF place);
  void panBy(QPointF pixels);
  QPointF sceneAt(QPointF place) const { return viewportTransform().inverted().map(place); }
  QPointF centre() const { return QRectF(viewport()->rect()).center(); }
  void placeMinimap();

  GraphScene &graph;
  Minimap *minimap;
  std::optional<QPointF> grabbed;
  bool dragging = false;
  /// Until the user or a pick moves the view, a resize shows the start afresh.
  bool atStart = false;
};

} // namespace stairwell
