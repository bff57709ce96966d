#include "views/schedule/NestChart.h"

#include "views/frame/Theme.h"

#include <QPainter>

using namespace Qt::StringLiterals;

namespace stairwell {
namespace {

constexpr int margin = 8, indent = 12, inset = 3;
constexpr double fewestBytes = 16, mostBytes = 1 << 26;

} // namespace

NestChart::NestChart() { setAccessibleName(tr("Loops")); }

void NestChart::setNest(const records::Schedules::Kernel &kernel, const records::Schedules &all) {
  levels = kernel.levels();
  caches = {static_cast<double>(all.l1_bytes()), static_cast<double>(all.l2_bytes())};
  updateGeometry();
  update();
}

QSize NestChart::minimumSizeHint() const {
  return {26 * fontMetrics().height(), (levels.size() + 1) * (rowHeight() + inset) + margin};
}

void NestChart::paintLoop(QPainter &painter, const records::Schedules::Level &level,
                          const QRectF &box) const {
  const Colors &colors = Theme::colors();
  painter.setPen(colors.border);
  painter.setBrush(level.is_shared()   ? Theme::categoryFill(0)
                   : level.lanes() > 0 ? Theme::categoryFill(1)
                                       : colors.panel);
  painter.drawRoundedRect(box, 4, 4);
  QStringList notes;
  if (level.is_shared())
    notes << tr("threads");
  if (level.lanes() > 0)
    notes << tr("%L1 lanes").arg(level.lanes());
  const QRectF row(box.x() + 8, box.y(), box.width() - 16, rowHeight());
  const QString note = notes.join(", ");
  painter.setPen(colors.dimText);
  painter.drawText(row, Qt::AlignRight | Qt::AlignVCenter, note);
  painter.setPen(colors.text);
  painter.drawText(row, Qt::AlignVCenter,
                   fontMetrics().elidedText(QString::fromStdString(level.text()), Qt::ElideRight,
                                            static_cast<int>(row.width()) -
                                                fontMetrics().horizontalAdvance(note) - 8));
}

void NestChart::paintEvent(QPaintEvent *) {
  const Colors &colors = Theme::colors();
  QPainter painter(this);
  painter.fillRect(rect(), colors.canvas);
  if (levels.empty())
    return;
  painter.setRenderHint(QPainter::Antialiasing);
  const double split = width() * 0.56, bars = split + 5.6 * fontMetrics().height(),
               top = rowHeight(), bottom = top + levels.size() * (rowHeight() + inset);
  auto xOf = [&](double bytes) {
    return bars + (width() - margin - bars) *
                      std::clamp(std::log(bytes / fewestBytes) / std::log(mostBytes / fewestBytes),
                                 0.02, 1.0);
  };
  for (const records::Schedules::Level &level : levels) {
    const double depth = level.depth(), y = top + depth * rowHeight();
    paintLoop(painter, level,
              QRectF(QPointF(margin + depth * indent + 0.5, y + 0.5),
                     QPointF(split - depth * inset, bottom - (depth + 1) * inset)));
    if (!level.has_bytes())
      continue;
    painter.drawText(QRectF(split, y, bars - split - 6, rowHeight()),
                     Qt::AlignRight | Qt::AlignVCenter,
                     locale().formattedDataSize(std::llround(level.bytes()), 1));
    painter.fillRect(QRectF(bars, y + 6, xOf(level.bytes()) - bars, rowHeight() - 12),
                     faded(colors.accent, level.bytes() > caches[1]   ? 0.9
                                          : level.bytes() > caches[0] ? 0.55
                                                                      : 0.3));
  }
  painter.setPen(QPen(colors.dimText, 1, Qt::DashLine));
  for (size_t level = 0; level < caches.size(); ++level) {
    const double x = xOf(caches[level]);
    painter.drawLine(QLineF(x, top, x, bottom - levels.size() * inset));
    painter.drawText(QRectF(x - 20, 0, 40, top), Qt::AlignCenter, u"L%1"_s.arg(level + 1));
  }
  painter.drawText(QRectF(split, 0, bars - split - 6, top), Qt::AlignRight | Qt::AlignVCenter,
                   tr("Touches"));
}

} // namespace stairwell
