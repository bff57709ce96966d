#include "views/memory/FrontierPlot.h"

#include "views/frame/Axis.h"
#include "views/frame/Theme.h"
#include "views/memory/PlanText.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace stairwell {

using Point = records::Frontier::Point;

struct FrontierPlot::Axes {
  QRectF area;
  Axis bytes{}, ms{};
};

FrontierPlot::FrontierPlot() {
  setObjectName("memoryFrontier");
  setAccessibleName(tr("Pool against time"));
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
}

void FrontierPlot::setFrontier(const records::Frontier &measured) {
  shown = measured;
  update();
}

void FrontierPlot::setCurrent(int64_t poolBytes) {
  currentBytes = poolBytes;
  update();
}

FrontierPlot::Axes FrontierPlot::axes() const {
  const double line = fontMetrics().height();
  Axes made{QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("000.0 ms") + 8, line / 2,
                                    -1.5 * line, -1.5 * line)};
  const auto [fastest, slowest] = std::ranges::minmax_element(shown.points(), {}, &Point::ms);
  made.bytes.setLimits(0, 1.06 * static_cast<double>(shown.points(0).pool_bytes()) + 1, 0);
  made.ms.setLimits(0.85 * fastest->ms(), 1.1 * slowest->ms(), 0);
  made.bytes.setPixels(made.area.left(), made.area.right());
  made.ms.setPixels(made.area.bottom(), made.area.top());
  return made;
}

QPointF FrontierPlot::placeOf(int point) const {
  const Axes own = axes();
  return {own.bytes.toPixel(static_cast<double>(shown.points(point).pool_bytes())),
          own.ms.toPixel(shown.points(point).ms())};
}

int FrontierPlot::pointNear(QPointF place) const {
  int nearest = -1;
  double least = fontMetrics().height();
  for (int point = 0; point < shown.points_size(); ++point)
    if (const double distance = QLineF(place, placeOf(point)).length(); distance < least)
      std::tie(nearest, least) = std::pair(point, distance);
  return nearest;
}

void FrontierPlot::paintEvent(QPaintEvent *) {
  const Colors &colors = Theme::colors();
  QPainter painter(this);
  painter.fillRect(rect(), colors.canvas);
  if (shown.points().empty())
    return;
  const double line = fontMetrics().height();
  const Axes own = axes();
  for (double ms : own.ms.ticks(Axis::Ticks::Decimal, 2 * line)) {
    const double y = own.ms.toPixel(ms);
    painter.setPen(colors.grid);
    painter.drawLine(QLineF(own.area.left(), y, own.area.right(), y));
    painter.setPen(colors.dimText);
    painter.drawText(QRectF(0, y - line, own.area.left() - 6, 2 * line),
                     Qt::AlignRight | Qt::AlignVCenter, tr("%L1 ms").arg(ms, 0, 'g', 4));
  }
  for (double bytes : own.bytes.ticks(Axis::Ticks::Binary, 4 * line))
    painter.drawText(
        QRectF(own.bytes.toPixel(bytes) - 3 * line, own.area.bottom() + 3, 6 * line, line),
        Qt::AlignCenter, PlanText::bytes(std::llround(bytes)));
  painter.setPen(colors.border);
  painter.drawLine(own.area.bottomLeft(), own.area.bottomRight());

  painter.setRenderHint(QPainter::Antialiasing);
  QPolygonF curve;
  for (int point = 0; point < shown.points_size(); ++point)
    curve << placeOf(point);
  painter.setPen(QPen(faded(colors.accent, 0.5), 1.5));
  painter.drawPolyline(curve);
  for (int point = 0; point < shown.points_size(); ++point) {
    const bool isCurrent = shown.points(point).pool_bytes() == currentBytes;
    const double radius = isCurrent ? 6 : 4;
    painter.setPen(QPen(colors.accent, 1.5));
    painter.setBrush(isCurrent ? colors.accent : colors.canvas);
    painter.drawEllipse(curve[point], radius, radius);
    painter.setPen(colors.dimText);
    if (!shown.points(point).has_budget())
      painter.drawText(QRectF(curve[point] + QPointF(-3 * line, 7), QSizeF(6 * line, line)),
                       Qt::AlignCenter, tr("default"));
  }
}

void FrontierPlot::mouseMoveEvent(QMouseEvent *event) {
  const int point = pointNear(event->position());
  setCursor(point < 0 ? Qt::ArrowCursor : Qt::PointingHandCursor);
  QToolTip::showText(event->globalPosition().toPoint(),
                     point < 0 ? QString()
                               : tr("%1 in %L2 ms. Click to compile it.")
                                     .arg(PlanText::bytes(shown.points(point).pool_bytes()))
                                     .arg(shown.points(point).ms(), 0, 'f', 2),
                     this);
}

void FrontierPlot::mouseReleaseEvent(QMouseEvent *event) {
  if (const int point = pointNear(event->position());
      point >= 0 && event->button() == Qt::LeftButton)
    Q_EMIT pointPicked(shown.points(point));
}

void FrontierPlot::keyPressEvent(QKeyEvent *event) {
  const int step = event->key() == Qt::Key_Left ? 1 : event->key() == Qt::Key_Right ? -1 : 0;
  const auto next = std::ranges::find(shown.points(), currentBytes, &Point::pool_bytes) -
                    shown.points().begin() + step;
  if (step == 0)
    QWidget::keyPressEvent(event);
  else if (next >= 0 && next < shown.points_size())
    Q_EMIT pointPicked(shown.points(static_cast<int>(next)));
}

} // namespace stairwell
