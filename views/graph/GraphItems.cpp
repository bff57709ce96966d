#include "views/graph/GraphItems.h"

#include "views/frame/Theme.h"

#include <QApplication>
#include <QGraphicsItem>
#include <QPainter>
#include <QPainterPath>
#include <QStyleOptionGraphicsItem>

namespace stairwell {
namespace {

using Graph = records::Graph;
using Node = Graph::Node;

/// The layout leaves room for these sizes.
constexpr int titleFontSize = 12, rowFontSize = 11;
constexpr double radius = 5, padding = 8, halo = 5;
/// Below this zoom, text is noise.
constexpr double legibleZoom = 0.35;
/// Open groups lie below, outermost first.
constexpr double edgeLayer = 1000, nodeLayer = 1001;

bool isLegible(const QPainter &painter) {
  return QStyleOptionGraphicsItem::levelOfDetailFromTransform(painter.worldTransform()) >=
         legibleZoom;
}

void drawText(QPainter &painter, const QRectF &box, const QString &text, const QColor &color,
              Qt::Alignment alignment, bool isTitle = false) {
  QFont font = QApplication::font();
  font.setPixelSize(isTitle ? titleFontSize : rowFontSize);
  font.setBold(isTitle);
  // Hinting would change a text's width with the zoom.
  font.setHintingPreference(QFont::PreferNoHinting);
  painter.setFont(font);
  painter.setPen(color);
  painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter),
                   QFontMetricsF(font).elidedText(text, Qt::ElideMiddle, box.width() + 2));
}

QPen outlineOf(const GraphScene &scene, int index, const QColor &plain) {
  if (scene.isMarked(index))
    return {Theme::colors().selected, 2};
  Node::Change change = scene.nodes()[index].change();
  if (change == Node::SAME)
    return {plain, 1};
  return {Theme::colors().added, change == Node::ADDED ? 1.8 : 1.2,
          change == Node::ADDED ? Qt::SolidLine : Qt::DashLine};
}

class SceneItem : public QGraphicsItem {
public:
  SceneItem(const GraphScene &owner, QRectF area, double layer)
      : owner(owner), area(area.adjusted(-halo, -halo, halo, halo)) {
    setZValue(layer);
    setAcceptedMouseButtons({});
  }

  QRectF boundingRect() const override { return area; }
  void paint(QPainter *painter, const QStyleOptionGraphicsItem *, QWidget *) final {
    draw(*painter);
  }

protected:
  virtual void draw(QPainter &painter) const = 0;

  const GraphScene &owner;

private:
  QRectF area;
};

class FrameItem : public SceneItem {
public:
  FrameItem(const GraphScene &owner, int index, int depth)
      : SceneItem(owner, rectOf(owner.nodes()[index].box()), depth), index(index) {}

private:
  void draw(QPainter &painter) const override {
    const Node &node = owner.nodes()[index];
    const Colors &colors = Theme::colors();
    painter.setPen(owner.isMarked(index) ? QPen(colors.selected, 2) : QPen(colors.border, 1));
    painter.setBrush(owner.groundOf(node.children(0)));
    painter.drawRoundedRect(rectOf(node.box()), 1.5 * radius, 1.5 * radius);
  }

  int index;
};

/// A closed node with its outputs, or the title of an open one.
class NodeItem : public SceneItem {
public:
  NodeItem(const GraphScene &owner, int index, QRectF area)
      : SceneItem(owner, area, nodeLayer), index(index), node(owner.nodes()[index]) {}

private:
  void draw(QPainter &painter) const override {
    if (!node.open())
      drawCard(painter);
    if (!isLegible(painter))
      return;
    drawTitle(painter);
    drawRows(painter);
    drawOutputs(painter);
  }

  void drawCard(QPainter &painter) const {
    const Colors &colors = Theme::colors();
    QRectF box = rectOf(node.box()), title = rectOf(node.title_box());
    bool isPort = node.kind() == Node::INPUT || node.kind() == Node::OUTPUT;
    double round = isPort ? title.height() / 2 : radius;

    painter.setPen(Qt::NoPen);
    if (owner.isMarked(index) || node.change() == Node::ADDED) {
      painter.setBrush(owner.isMarked(index) ? colors.selectedFill : colors.addedFill);
      painter.drawRoundedRect(box.adjusted(-4, -4, 4, 4), round + 4, round + 4);
    }
    painter.setBrush(owner.fillOf(index));
    painter.drawRoundedRect(box, round, round);
    if (!node.rows().empty()) {
      QRectF body(title.bottomLeft(), box.bottomRight());
      painter.setBrush(node.change() == Node::ADDED ? colors.addedFill : colors.canvas);
      painter.drawRoundedRect(body, round, round);
      painter.drawRect(QRectF(body.topLeft(), QSizeF(body.width(), body.height() / 2)));
    }
    painter.setPen(outlineOf(owner, index, faded(colors.dimText, 0.5)));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(box, round, round);
  }

  void drawTitle(QPainter &painter) const {
    const Colors &colors = Theme::colors();
    QRectF box = rectOf(node.title_box()).adjusted(padding, 0, -padding, 0);
    QRectF opener = owner.openerOf(index);
    if (node.open())
      painter.fillRect(box.adjusted(0, 4, -2, -3), owner.groundOf(node.children(0)));
    if (!opener.isNull()) {
      QPointF centre = opener.center() + QPointF(1, 0);
      QPolygonF chevron{{-1.7, -3.5}, {1.8, 0}, {-1.7, 3.5}};
      painter.setPen(QPen(colors.dimText, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
      painter.drawPolyline(
          QTransform().translate(centre.x(), centre.y()).rotate(node.open() ? 90 : 0).map(chevron));
      box.setLeft(opener.right());
    }
    if (node.kind() == Node::GROUP && !node.open())
      drawText(painter, box, QLocale().toString(owner.leafCount(index)), colors.dimText,
               Qt::AlignRight);
    drawText(painter, box, QString::fromStdString(node.title()),
             node.open() ? colors.dimText : colors.text,
             node.kind() == Node::GROUP || node.open() ? Qt::AlignLeft : Qt::AlignHCenter, true);
  }

  void drawRows(QPainter &painter) const {
    const Colors &colors = Theme::colors();
    for (const Graph::Row &row : node.rows()) {
      QRectF box = rectOf(row.box());
      if (row.kind() == Graph::Row::WEIGHT && owner.isMarkedOp(row.target()))
        painter.fillRect(box.adjusted(2, 0, -2, 0), colors.selectedFill);
      drawText(painter, box.adjusted(padding, 0, -padding, 0), QString::fromStdString(row.text()),
               row.kind() == Graph::Row::STUB     ? colors.accent
               : row.kind() == Graph::Row::WEIGHT ? colors.text
                                                  : colors.dimText,
               Qt::AlignLeft);
    }
  }

  void drawOutputs(QPainter &painter) const {
    const Colors &colors = Theme::colors();
    for (const Graph::Output &output : node.outputs()) {
      QRectF box = rectOf(output.box());
      if (output.buffer()) {
        bool isMarked = owner.isMarkedOp(output.op());
        painter.setPen(QPen(isMarked ? colors.selected : colors.border, isMarked ? 1.5 : 1));
        painter.setBrush(isMarked ? colors.selectedFill : colors.grid);
        painter.drawRoundedRect(box, 2, 2);
      } else {
        painter.fillRect(box.adjusted(6, 1, -6, -1), owner.groundOf(index));
      }
      drawText(painter, box, QString::fromStdString(output.label()),
               output.buffer() ? colors.text : colors.dimText, Qt::AlignHCenter);
    }
  }

  int index;
  const Node &node;
};

class EdgeItem : public SceneItem {
public:
  EdgeItem(const GraphScene &owner, const Graph::Edge &edge, QPolygonF points)
      : SceneItem(owner, points.boundingRect(), edgeLayer), edge(edge), points(std::move(points)) {}

private:
  void draw(QPainter &painter) const override {
    const Colors &colors = Theme::colors();
    bool isMarked = owner.isMarked(edge.from()) || owner.isMarked(edge.to());
    bool isStub = edge.points().empty();
    if (isStub && !isMarked)
      return;
    constexpr double arrowLength = 6, arrowWidth = 3;
    QPainterPath path(points.front());
    for (qsizetype next = 1; next < points.size(); ++next) {
      QPointF from = points[next - 1], to = points[next];
      if (next + 1 == points.size())
        to.ry() -= arrowLength - 1;
      double middle = (from.y() + to.y()) / 2;
      path.cubicTo({from.x(), middle}, {to.x(), middle}, to);
    }
    QColor color = isMarked ? colors.selected : colors.dimText;
    painter.strokePath(path, QPen(color, isMarked && !isStub ? 1.6 : 1,
                                  isStub || edge.output() < 0 ? Qt::DashLine : Qt::SolidLine));
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(
        QPolygonF{{0, 0}, {-arrowWidth, -arrowLength}, {arrowWidth, -arrowLength}}.translated(
            points.back()));
  }

  const Graph::Edge &edge;
  QPolygonF points;
};

} // namespace

void addNodeItems(GraphScene &scene, int node) {
  const GraphIndex &nodes = scene.nodes();
  QRectF area = rectOf(nodes[node].open() ? nodes[node].title_box() : nodes[node].box());
  for (const Graph::Output &output : nodes[node].outputs())
    area |= rectOf(output.box());
  scene.addItem(new NodeItem(scene, node, area));
  if (!nodes[node].open())
    return;
  int depth = 0;
  for (int group = node; group > 0; group = nodes[group].parent())
    ++depth;
  scene.addItem(new FrameItem(scene, node, depth));
}

void addEdgeItem(GraphScene &scene, const Graph::Edge &edge) {
  QPolygonF points;
  for (int next = 0; next + 1 < edge.points_size(); next += 2)
    points.append({edge.points(next), edge.points(next + 1)});
  const Node &from = scene.nodes()[edge.from()], &to = scene.nodes()[edge.to()];
  // A stub is drawn only while one of its ends is marked, beside what lies between them.
  if (points.isEmpty() && from.has_box()) {
    QRectF start = rectOf(from.box()), end = rectOf(to.box());
    double side = std::max(start.right(), end.right()) + 30;
    points = {{start.right() - radius, start.bottom()},
              {side, start.bottom() + 40},
              {side, end.top() - 40},
              {end.right() - radius, end.top()}};
  }
  if (!points.isEmpty())
    scene.addItem(new EdgeItem(scene, edge, std::move(points)));
}

} // namespace stairwell
