#include "views/graph/GraphCanvas.h"

#include "views/frame/Theme.h"
#include "views/graph/Minimap.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

#include <cmath>

namespace stairwell {
namespace {

constexpr double largestZoom = 4, smallestReadableZoom = 0.85, zoomStep = 1.25;
constexpr int minimapWidth = 44, minimapMargin = 6;

} // namespace

GraphCanvas::GraphCanvas(GraphScene &graph)
    : QGraphicsView(&graph), graph(graph), minimap(new Minimap(graph, this)) {
  setObjectName("graph.canvas");
  setFrameShape(NoFrame);
  setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setAlignment(Qt::AlignLeft | Qt::AlignTop);
  setTransformationAnchor(NoAnchor);
  setViewportUpdateMode(FullViewportUpdate);
  setAcceptDrops(false);
  // The minimap has a strip of its own, so that it covers no node.
  setViewportMargins(0, 0, minimapWidth + 2 * minimapMargin, 0);
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  viewport()->setMouseTracking(true);
  look(1, {}, {});
  connect(minimap, &Minimap::pointChosen, this, [this](QPointF point) {
    look(zoom(), point, centre());
    Q_EMIT moved();
  });
  connect(&graph, &GraphScene::appearanceChanged, this, &GraphCanvas::placeMinimap);
}

// The scene rectangle is just what is in sight. Scroll bars would keep a small graph from being
// put anywhere, which holding a node in its place needs.
void GraphCanvas::look(double scale, QPointF scenePoint, QPointF place) {
  atStart = false;
  QPointF corner = (scenePoint * scale - place).toPoint();
  setTransform(QTransform::fromScale(scale, scale));
  setSceneRect({corner / scale, QSizeF(viewport()->size() - QSize(1, 1)) / scale});
  placeMinimap();
}

void GraphCanvas::panBy(QPointF pixels) {
  // Some of the graph always stays in sight.
  constexpr double kept = 60;
  QPointF reach = (centre() - QPointF(kept, kept)) / zoom(), target = sceneAt(centre() - pixels);
  QRectF bounds = graph.nodes().bounds().adjusted(-reach.x(), -reach.y(), reach.x(), reach.y());
  look(zoom(),
       {std::max(bounds.left(), std::min(target.x(), bounds.right())),
        std::max(bounds.top(), std::min(target.y(), bounds.bottom()))},
       centre());
  Q_EMIT moved();
}

void GraphCanvas::zoomBy(double factor, std::optional<QPointF> fixed) {
  QSizeF whole = graph.nodes().bounds().size().expandedTo({1, 1});
  double smallest = std::min({0.2, viewport()->width() / whole.width(), height() / whole.height()});
  QPointF place = fixed.value_or(centre());
  look(std::clamp(zoom() * factor, smallest, largestZoom), sceneAt(place), place);
  Q_EMIT moved();
}

void GraphCanvas::fit() {
  QRectF bounds = graph.nodes().bounds();
  if (bounds.isEmpty())
    return;
  look(
      std::min({1.0, viewport()->width() / (bounds.width() + 2), height() / (bounds.height() + 2)}),
      bounds.center(), centre());
  Q_EMIT moved();
}

void GraphCanvas::showStart() {
  const GraphIndex &nodes = graph.nodes();
  if (nodes.isEmpty() || nodes[0].children().empty())
    return;
  QRectF bounds = nodes.bounds();
  double room = viewport()->width();
  double scale = std::clamp(room / bounds.width(), smallestReadableZoom, 1.0);
  double slack = std::min(room / 2 / scale, bounds.width() / 2);
  // Other inputs may be drawn far above the first.
  const QRectF first = rectOf(nodes[nodes[0].children(0)].box());
  const double x = std::clamp(first.center().x(), slack, bounds.width() - slack);
  const double y = std::max(0.0, std::min(first.top() - 12, bounds.height() - height() / scale));
  if (bounds.height() * scale < height() && bounds.width() * scale <= room)
    look(scale, bounds.center(), centre());
  else
    look(scale, {x, y}, {room / 2, 0});
  atStart = true;
}

QPointF GraphCanvas::placeOf(int node) const {
  const records::Graph::Node &shown = graph.nodes()[node];
  return viewportTransform().map(QPointF(rectOf(shown.box()).center().x(), shown.box().y() + 11));
}

void GraphCanvas::putAt(int node, QPointF place) { look(zoom(), sceneAt(placeOf(node)), place); }

bool GraphCanvas::shows(int node) const {
  return viewport()->rect().contains(placeOf(node).toPoint());
}

void GraphCanvas::bringIntoSight(int node) {
  constexpr int edge = 40;
  if (!viewport()->rect().adjusted(edge, 0, -edge, -edge).contains(placeOf(node).toPoint()))
    putAt(node, {centre().x(), height() / 3.0});
}

int GraphCanvas::centralNode() const {
  int nearest = -1;
  auto distance = [&](int node) { return (placeOf(node) - centre()).manhattanLength(); };
  for (int node = 1; node < graph.nodes().size(); ++node)
    if (graph.nodes()[node].has_box() && !graph.nodes()[node].open() &&
        (nearest < 0 || distance(node) < distance(nearest)))
      nearest = node;
  return nearest;
}

void GraphCanvas::placeMinimap() {
  QRectF bounds = graph.nodes().bounds(), sight = sceneRect();
  minimap->setVisible(!graph.nodes().isEmpty() &&
                      (bounds.width() > sight.width() || bounds.height() > sight.height()));
  if (graph.nodes().isEmpty())
    return;
  int tall = static_cast<int>(
      std::min<double>(height() - 2 * minimapMargin,
                       std::max(60.0, minimapWidth * bounds.height() / bounds.width())));
  minimap->setGeometry(width() - minimapWidth - minimapMargin, minimapMargin, minimapWidth, tall);
  minimap->setSight(sight);
}

void GraphCanvas::wheelEvent(QWheelEvent *event) {
  constexpr double notch = 120;
  QPointF pixels = event->pixelDelta().isNull() ? event->angleDelta() : event->pixelDelta();
  if (event->modifiers() & Qt::ControlModifier)
    zoomBy(std::pow(zoomStep, event->angleDelta().y() / notch), event->position());
  else
    panBy(event->modifiers() & Qt::ShiftModifier ? pixels.transposed() : pixels);
}

void GraphCanvas::mousePressEvent(QMouseEvent *event) {
  if (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton) {
    if (event->button() == Qt::RightButton)
      Q_EMIT clicked({.node = graph.hitAt(sceneAt(event->position())).node});
    event->ignore();
    return;
  }
  grabbed = event->position();
  dragging = false;
}

void GraphCanvas::mouseMoveEvent(QMouseEvent *event) {
  if (!grabbed) {
    bool overNode = graph.hitAt(sceneAt(event->position())).node >= 0;
    viewport()->setCursor(overNode ? Qt::PointingHandCursor : Qt::ArrowCursor);
    return;
  }
  dragging |= (event->position() - *grabbed).manhattanLength() >= QApplication::startDragDistance();
  if (dragging) {
    viewport()->setCursor(Qt::ClosedHandCursor);
    panBy(event->position() - *std::exchange(grabbed, event->position()));
  }
}

void GraphCanvas::mouseReleaseEvent(QMouseEvent *event) {
  viewport()->unsetCursor();
  if (!std::exchange(grabbed, std::nullopt) || dragging || event->button() != Qt::LeftButton)
    return;
  GraphScene::Hit hit = graph.hitAt(sceneAt(event->position()));
  if (hit.opener)
    Q_EMIT toggled(hit.node);
  else
    Q_EMIT clicked(hit);
}

void GraphCanvas::mouseDoubleClickEvent(QMouseEvent *event) {
  GraphScene::Hit hit = graph.hitAt(sceneAt(event->position()));
  if (hit.node >= 0 && !hit.opener)
    Q_EMIT toggled(hit.node);
}

void GraphCanvas::keyPressEvent(QKeyEvent *event) {
  switch (event->key()) {
  case Qt::Key_Plus:
  case Qt::Key_Equal:
    return zoomBy(zoomStep);
  case Qt::Key_Minus:
    return zoomBy(1 / zoomStep);
  case Qt::Key_0:
    return zoomBy(1 / zoom());
  case Qt::Key_Home:
    return showStart();
  case Qt::Key_Escape:
    return Q_EMIT clicked({});
  case Qt::Key_Up:
  case Qt::Key_Down:
  case Qt::Key_Return:
    return Q_EMIT keyPressed(event->key());
  default:
    event->ignore();
  }
}

void GraphCanvas::resizeEvent(QResizeEvent *event) {
  QPointF corner = sceneRect().topLeft();
  QGraphicsView::resizeEvent(event);
  if (atStart)
    showStart();
  else
    look(zoom(), corner, {});
  Q_EMIT resized(event->oldSize());
}

bool GraphCanvas::viewportEvent(QEvent *event) {
  if (event->type() == QEvent::ToolTip) {
    auto *help = static_cast<QHelpEvent *>(event);
    QToolTip::showText(help->globalPos(), graph.toolTipOf(graph.hitAt(sceneAt(help->pos()))), this);
    return true;
  }
  if (event->type() == QEvent::NativeGesture)
    if (auto *gesture = static_cast<QNativeGestureEvent *>(event);
        gesture->gestureType() == Qt::ZoomNativeGesture) {
      zoomBy(1 + gesture->value(), gesture->position());
      return true;
    }
  return QGraphicsView::viewportEvent(event);
}

void GraphCanvas::drawBackground(QPainter *painter, const QRectF &area) {
  painter->fillRect(area, Theme::colors().canvas);
}

} // namespace stairwell
