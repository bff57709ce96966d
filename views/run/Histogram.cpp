#include "views/run/Histogram.h"

#include "views/frame/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace stairwell {

void drawBars(QPainter &painter, const QRectF &area, std::span<const int64_t> counts) {
  if (counts.empty())
    return;
  auto tallest = static_cast<double>(std::ranges::max(counts));
  double width = area.width() / static_cast<double>(counts.size()), x = area.left();
  for (int64_t count : counts) {
    double height =
        count == 0 ? 0 : std::max(1.0, area.height() * static_cast<double>(count) / tallest);
    painter.fillRect(QRectF(x, area.bottom() - height, width - 1, height), Theme::colors().accent);
    x += width;
  }
}

void Histogram::setCounts(std::vector<int64_t> counts, double lowest, double highest) {
  bars = std::move(counts);
  low = lowest;
  high = highest;
  update();
}

QRectF Histogram::plot() const {
  return QRectF(rect()).adjusted(12, 12, -12, -fontMetrics().height() - 10);
}

void Histogram::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  painter.fillRect(rect(), Theme::colors().canvas);
  QRectF area = plot(), axis(area.bottomLeft(), QPointF(area.right(), height()));
  drawBars(painter, area, bars);
  painter.setPen(Theme::colors().border);
  painter.drawLine(area.bottomLeft(), area.bottomRight());
  painter.setPen(Theme::colors().dimText);
  for (auto [value, side] : {std::pair{low, Qt::AlignLeft},
                             {low / 2 + high / 2, Qt::AlignHCenter},
                             {high, Qt::AlignRight}})
    painter.drawText(axis, static_cast<int>(side | Qt::AlignVCenter),
                     locale().toString(value, 'g', 4));
}

bool Histogram::event(QEvent *event) {
  if (event->type() != QEvent::ToolTip || bars.empty())
    return QWidget::event(event);
  auto *help = static_cast<QHelpEvent *>(event);
  auto count = static_cast<int>(bars.size());
  int bar = std::clamp(static_cast<int>((help->x() - plot().left()) / plot().width() * count), 0,
                       count - 1);
  double step = (high - low) / count;
  QToolTip::showText(help->globalPos(),
                     tr("%L1 to %L2: %L3")
                         .arg(low + bar * step, 0, 'g', 4)
                         .arg(low + (bar + 1) * step, 0, 'g', 4)
                         .arg(bars[bar]),
                     this);
  return true;
}

} // namespace stairwell
