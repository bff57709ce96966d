#include "views/profile/Timeline.h"

#include "views/frame/Text.h"
#include "views/frame/Theme.h"

#include <QApplication>
#include <QPainter>
#include <QToolTip>
#include <QWheelEvent>

#include <cmath>

namespace stairwell {
namespace {

constexpr int margin = 8;

/// A function's name, or the first node of a loop nest.
QString labelOf(const records::Profile::Kernel &kernel) {
  return QString::fromStdString(kernel.ops_size() > 1 || kernel.nodes().empty() ? kernel.name()
                                                                                : kernel.nodes(0));
}

} // namespace

Timeline::Timeline(const records::Profile &profile) : profile(profile) {
  setFixedHeight(3 * fontMetrics().height() + 2 * margin);
  setAccessibleName(tr("Timeline of the last run"));
}

void Timeline::reset() {
  const auto last = profile.events().rbegin();
  time.setLimits(0, profile.events().empty() ? 1 : last->start_ms() + last->ms(), 1e-4);
  QStringList labels;
  for (const records::Profile::Kernel &kernel : profile.kernels())
    labels << labelOf(kernel);
  shortener = NameShortener(labels);
  selectKernel(-1);
}

void Timeline::selectKernel(int kernel) {
  selected = kernel;
  const auto first = std::ranges::find(profile.events(), kernel, &records::Profile::Event::kernel);
  if (first != profile.events().end())
    time.reveal(first->start_ms(), first->start_ms() + first->ms());
  update();
}

QRectF Timeline::boxOf(const records::Profile::Event &event) const {
  const double left = time.toPixel(event.start_ms());
  return {left, margin, std::max(time.toPixel(event.start_ms() + event.ms()) - left, 1.0),
          2.0 * fontMetrics().height() - 2};
}

const records::Profile::Event *Timeline::eventAt(QPointF point) const {
  const auto found = std::ranges::find_if(
      profile.events(), [&](const auto &event) { return boxOf(event).contains(point); });
  return found == profile.events().end() ? nullptr : &*found;
}

bool Timeline::event(QEvent *event) {
  if (event->type() != QEvent::ToolTip)
    return QWidget::event(event);
  const auto *help = static_cast<QHelpEvent *>(event);
  QString text;
  if (const records::Profile::Event *call = eventAt(help->pos()))
    text = labelOf(profile.kernels(call->kernel())) + '\n' +
           toStringList(profile.kernels(call->kernel()).nodes()).join(", ") + '\n' +
           tr("%L1 ms, from %L2 ms").arg(call->ms(), 0, 'f', 3).arg(call->start_ms(), 0, 'f', 3);
  QToolTip::showText(help->globalPos(), plainToolTip(text), this);
  return true;
}

void Timeline::paintRuler(QPainter &painter) const {
  const int top = margin + 2 * fontMetrics().height();
  for (double tick : time.ticks(Axis::Ticks::Decimal, 6 * fontMetrics().height())) {
    const double x = time.toPixel(tick);
    painter.setPen(Theme::colors().border);
    painter.drawLine(QLineF(x, top, x, top + 6));
    painter.setPen(Theme::colors().dimText);
    const QString label = tr("%L1 ms").arg(std::abs(tick), 0, 'g', 9);
    if (x + 4 + fontMetrics().horizontalAdvance(label) < width())
      painter.drawText(QPointF(x + 4, top + fontMetrics().ascent() + 2), label);
  }
}

void Timeline::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  painter.fillRect(rect(), Theme::colors().canvas);
  paintRuler(painter);
  std::map<std::string, unsigned> kinds;
  QList<QRectF> marked;
  for (const records::Profile::Event &event : profile.events()) {
    const records::Profile::Kernel &kernel = profile.kernels(event.kernel());
    // Calls of one function have one colour, so that repeated layers show as a pattern.
    const unsigned kind = kernel.ops_size() > 1
                              ? kinds.try_emplace(kernel.name(), kinds.size()).first->second
                              : event.kernel();
    const QRectF box = boxOf(event) & QRectF(rect());
    if (box.isEmpty())
      continue;
    if (event.kernel() == selected)
      marked << box;
    painter.fillRect(box.width() > 3 ? box.adjusted(0, 0, -1, 0) : box, Theme::categoryFill(kind));
    painter.fillRect(QRectF(box.left(), box.bottom() - 2, std::max(box.width() - 1, 1.0), 2),
                     Theme::category(kind));
    painter.setPen(Theme::colors().text);
    if (box.width() < 2 * fontMetrics().height())
      continue;
    // The op's name tells more than a piece of a word would.
    QString label = shortener.wordsThatFit(labelOf(kernel), QFontMetricsF(font()), box.width() - 8);
    if (const QString op = QString::fromStdString(kernel.op());
        label.isEmpty() && fontMetrics().horizontalAdvance(op) < box.width() - 4)
      label = op;
    painter.drawText(box, Qt::AlignCenter | Qt::TextSingleLine, label);
  }
  painter.setPen(QPen(Theme::colors().selected, 2));
  painter.drawRects(marked);
}

void Timeline::resizeEvent(QResizeEvent *) { time.setPixels(margin, width() - margin); }

void Timeline::wheelEvent(QWheelEvent *event) {
  time.drag(event->angleDelta().x());
  time.zoom(std::exp2(event->angleDelta().y() / 300.0), event->position().x());
  update();
}

void Timeline::mousePressEvent(QMouseEvent *event) { pressX = lastX = event->position().x(); }

void Timeline::mouseMoveEvent(QMouseEvent *event) {
  time.drag(event->position().x() - std::exchange(lastX, event->position().x()));
  update();
}

void Timeline::mouseReleaseEvent(QMouseEvent *event) {
  const records::Profile::Event *call = eventAt(event->position());
  if (call && std::abs(event->position().x() - pressX) < QApplication::startDragDistance())
    Q_EMIT kernelPicked(call->kernel());
}

void Timeline::mouseDoubleClickEvent(QMouseEvent *) {
  time.showAll();
  update();
}

} // namespace stairwell
