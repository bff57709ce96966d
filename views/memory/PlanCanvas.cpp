#include "views/memory/PlanCanvas.h"

#include "views/memory/PlanText.h"

#include <QApplication>
#include <QToolTip>
#include <QWheelEvent>

#include <cmath>

namespace stairwell {

PlanCanvas::PlanCanvas(const Plan &plan, ChartState &state) : shown(plan), state(state) {
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setAccessibleName(tr("Buffers by address and lifetime"));
}

bool PlanCanvas::event(QEvent *event) {
  if (event->type() != QEvent::ToolTip)
    return QWidget::event(event);
  const auto *help = static_cast<QHelpEvent *>(event);
  const int buffer = chart().bufferAt(help->pos());
  if (buffer >= 0)
    QToolTip::showText(help->globalPos(), PlanText(shown).toolTipHtml(buffer), this);
  else if (!chart().plotArea().contains(help->pos()))
    QToolTip::showText(
        help->globalPos(),
        tr("The wheel zooms time; with Ctrl, or over the addresses, it zooms those.\n"
           "Drag the chart to pan, and drag along the steps to move the cursor.\n"
           "Double-click a buffer to zoom to it, or elsewhere to see all."),
        this);
  else
    QToolTip::hideText();
  return true;
}

void PlanCanvas::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  chart().paint(painter);
}

void PlanCanvas::wheelEvent(QWheelEvent *event) {
  const QRectF plot = chart().plotArea();
  const QPointF point = event->position();
  const double factor = std::exp2(event->angleDelta().y() / 300.0);
  state.time.drag(event->angleDelta().x());
  if (event->modifiers().testFlag(Qt::ControlModifier) || point.x() < plot.left())
    state.address.zoom(factor, point.y());
  else
    state.time.zoom(factor, point.x());
  Q_EMIT stateChanged();
}

void PlanCanvas::pickStepAt(double x) {
  const double step = std::clamp(state.time.toValue(x), state.time.low(), state.time.high());
  Q_EMIT stepPicked(std::min(static_cast<int64_t>(std::floor(step)), shown.endStep() - 1));
}

bool PlanCanvas::isOverSteps(QPointF point) const {
  const QRectF plot = chart().plotArea();
  return point.x() >= plot.left() && (point.y() < plot.top() || point.y() > plot.bottom());
}

void PlanCanvas::mousePressEvent(QMouseEvent *event) {
  if (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton)
    return event->ignore();
  lastPoint = event->position();
  gesture = isOverSteps(lastPoint) ? Gesture::Scrub : Gesture::Click;
  if (gesture == Gesture::Scrub)
    pickStepAt(lastPoint.x());
}

void PlanCanvas::mouseMoveEvent(QMouseEvent *event) {
  const PlanChart fitted = chart();
  const QPointF point = event->position(), moved = point - lastPoint;
  if (gesture == Gesture::Click && moved.manhattanLength() >= QApplication::startDragDistance())
    gesture = Gesture::Pan;
  if (gesture == Gesture::Scrub) {
    pickStepAt(point.x());
  } else if (gesture == Gesture::Pan) {
    state.time.drag(moved.x());
    state.address.drag(moved.y());
    lastPoint = point;
    Q_EMIT stateChanged();
  } else {
    hover(fitted.bufferAt(point));
  }
  setCursor(gesture == Gesture::Pan ? Qt::ClosedHandCursor
            : isOverSteps(point)    ? Qt::SplitHCursor
                                    : Qt::ArrowCursor);
}

void PlanCanvas::mouseReleaseEvent(QMouseEvent *event) {
  if (std::exchange(gesture, Gesture::None) == Gesture::Click)
    Q_EMIT bufferPicked(chart().bufferAt(event->position()));
  unsetCursor();
}

void PlanCanvas::mouseDoubleClickEvent(QMouseEvent *event) {
  if (const int position = chart().bufferAt(event->position()); position >= 0) {
    auto surround = [](Axis &axis, double start, double length) {
      axis.show(start - 2 * length, start + 3 * length);
    };
    const Plan::Buffer &buffer = shown.buffer(position);
    surround(state.time, buffer.lower(), buffer.upper() - buffer.lower());
    surround(state.address, buffer.offset(), buffer.size());
  } else {
    state.time.showAll();
    state.address.showAll();
  }
  Q_EMIT stateChanged();
}

void PlanCanvas::leaveEvent(QEvent *) { hover(-1); }

void PlanCanvas::hover(int buffer) {
  if (std::exchange(state.hovered, buffer) != buffer)
    Q_EMIT stateChanged();
}

/// By one step, or in a CSV file, whose times may be far apart, to the next birth or death.
void PlanCanvas::moveCursor(int direction) {
  const int64_t from = state.cursor.value_or(shown.record().peak_step());
  int64_t to = from + direction;
  if (const auto &points = shown.liveBytes(); shown.record().steps().empty()) {
    const auto next =
        std::ranges::lower_bound(points, from + (direction > 0), {}, &Plan::Point::step);
    if (next != (direction > 0 ? points.end() : points.begin()))
      to = direction > 0 ? next->step : std::prev(next)->step;
  }
  Q_EMIT stepPicked(std::clamp(to, shown.firstStep(), shown.endStep() - 1));
}

void PlanCanvas::selectAboveOrBelow(int direction) {
  const int64_t step = state.cursor.value_or(
      state.selected < 0 ? shown.record().peak_step() : shown.buffer(state.selected).lower());
  auto height = [&](int buffer) { return direction * shown.buffer(buffer).offset(); };
  const bool startsFromSelected = state.selected >= 0 && shown.isAlive(state.selected, step);
  int nearest = -1;
  for (int buffer = 0; buffer < shown.count(); ++buffer)
    if (shown.isAlive(buffer, step) &&
        (!startsFromSelected || height(buffer) > height(state.selected)) &&
        (nearest < 0 || height(buffer) < height(nearest)))
      nearest = buffer;
  if (nearest >= 0)
    Q_EMIT bufferPicked(nearest);
}

void PlanCanvas::keyPressEvent(QKeyEvent *event) {
  const QPointF centre = chart().plotArea().center();
  switch (event->key()) {
  case Qt::Key_Left:
  case Qt::Key_Right:
    return moveCursor(event->key() == Qt::Key_Left ? -1 : 1);
  case Qt::Key_Down:
  case Qt::Key_Up:
    return selectAboveOrBelow(event->key() == Qt::Key_Down ? -1 : 1);
  case Qt::Key_Plus:
  case Qt::Key_Equal:
  case Qt::Key_Minus:
    state.time.zoom(event->key() == Qt::Key_Minus ? 1 / 1.5 : 1.5, centre.x());
    break;
  case Qt::Key_PageUp:
  case Qt::Key_PageDown:
    state.address.zoom(event->key() == Qt::Key_PageDown ? 1 / 1.5 : 1.5,
                       state.selected < 0 ? centre.y()
                                          : chart().boxOf(state.selected).center().y());
    break;
  case Qt::Key_Escape:
    state.cursor.reset();
    Q_EMIT bufferPicked(-1);
    break;
  default:
    return QWidget::keyPressEvent(event);
  }
  Q_EMIT stateChanged();
}

} // namespace stairwell
