#include "views/graph/Minimap.h"

#include "views/frame/Theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace stairwell {

Minimap::Minimap(const GraphScene &scene, QWidget *parent) : QWidget(parent), scene(scene) {
  setObjectName("graph.minimap");
  setCursor(Qt::PointingHandCursor);
  auto redraw = [this] {
    picture = {};
    update();
  };
  connect(&scene, &GraphScene::appearanceChanged, this, redraw);
  connect(&Theme::instance(), &Theme::changed, this, redraw);
}

void Minimap::setSight(const QRectF &area) {
  sight = area;
  update();
}

QTransform Minimap::fromScene() const {
  constexpr double margin = 3;
  QRectF bounds = scene.nodes().bounds();
  return QTransform::fromTranslate(margin, margin)
      .scale((width() - 2 * margin) / bounds.width(), (height() - 2 * margin) / bounds.height());
}

void Minimap::drawNodes() {
  const Colors &colors = Theme::colors();
  picture = QPixmap(size() * devicePixelRatioF());
  picture.setDevicePixelRatio(devicePixelRatioF());
  picture.fill(colors.canvas);
  QPainter painter(&picture);
  const GraphIndex &nodes = scene.nodes();
  QTransform transform = fromScene();
  for (bool marks : {false, true})
    for (int node = 1; node < nodes.size(); ++node) {
      if (!nodes[node].has_box() || nodes[node].open() || scene.isMarked(node) != marks)
        continue;
      QRectF box = transform.mapRect(rectOf(nodes[node].box()));
      box.setSize(box.size().expandedTo(marks ? QSizeF(4, 3) : QSizeF(1, 1)));
      QColor fill = scene.fillOf(node);
      painter.fillRect(box, marks                                                 ? colors.selected
                            : nodes[node].change() == records::Graph::Node::ADDED ? colors.added
                            : Theme::instance().isDark() ? fill.lighter(150)
                                                         : fill.darker(118));
    }
  painter.setPen(colors.border);
  painter.drawRect(QRectF(rect()).adjusted(0, 0, -1, -1));
}

void Minimap::paintEvent(QPaintEvent *) {
  if (scene.nodes().isEmpty())
    return;
  if (picture.size() != size() * devicePixelRatioF())
    drawNodes();
  QPainter painter(this);
  painter.drawPixmap(0, 0, picture);
  painter.setPen(Theme::colors().accent);
  painter.setBrush(faded(Theme::colors().accent, 0.11));
  painter.drawRect(fromScene().mapRect(sight) & QRectF(rect()).adjusted(0, 0, -1, -1));
}

void Minimap::mousePressEvent(QMouseEvent *event) { mouseMoveEvent(event); }

void Minimap::mouseMoveEvent(QMouseEvent *event) {
  if (event->buttons() & Qt::LeftButton)
    Q_EMIT pointChosen(fromScene().inverted().map(event->position()));
}

} // namespace stairwell
