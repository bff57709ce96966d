#include "views/profile/Roofline.h"

#include "views/frame/Text.h"
#include "views/frame/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace stairwell {
namespace {

/// What is beyond these is drawn at the edge, as a copy is, which computes nothing.
constexpr double leastIntensity = 1.0 / 32, mostIntensity = 512, spanOfSpeeds = 500;

} // namespace

Roofline::Roofline(const records::Profile &profile) : profile(profile) {
  setAccessibleName(tr("Roofline"));
}

void Roofline::selectKernel(int kernel) {
  selected = kernel;
  update();
}

QRectF Roofline::plotArea() const {
  const int line = fontMetrics().height();
  return QRectF(rect()).adjusted(3 * line, line / 2.0, -line, -1.6 * line);
}

QPointF Roofline::place(double intensity, double gflops) const {
  const QRectF area = plotArea();
  return {area.left() + area.width() * std::log(intensity / leastIntensity) /
                            std::log(mostIntensity / leastIntensity),
          area.top() + area.height() * std::log(topGflops() / gflops) / std::log(spanOfSpeeds)};
}

std::optional<QPointF> Roofline::pointOf(int kernel) const {
  const records::Profile::Kernel &own = profile.kernels(kernel);
  if (!own.has_flops() || own.bytes() <= 0 || own.ms() <= 0)
    return std::nullopt;
  return place(std::clamp(own.flops() / own.bytes(), leastIntensity, mostIntensity),
               std::clamp(own.flops() / own.ms() / 1e6, topGflops() / spanOfSpeeds, topGflops()));
}

int Roofline::kernelAt(QPointF point) const {
  int nearest = -1;
  double least = 12;
  for (int kernel = 0; kernel < profile.kernels_size(); ++kernel)
    if (const std::optional<QPointF> own = pointOf(kernel);
        own && QLineF(*own, point).length() < least)
      std::tie(nearest, least) = std::pair(kernel, QLineF(*own, point).length());
  return nearest;
}

void Roofline::paintAxes(QPainter &painter) const {
  const QRectF area = plotArea();
  const double line = fontMetrics().height();
  auto mark = [&](QLineF grid, const QRectF &box, Qt::Alignment alignment, double value) {
    painter.setPen(Theme::colors().grid);
    painter.drawLine(grid);
    painter.setPen(Theme::colors().dimText);
    painter.drawText(box, static_cast<int>(alignment | Qt::AlignVCenter), locale().toString(value));
  };
  for (int power = -1; power < 6; ++power) {
    const double value = std::pow(10, power);
    const QPointF at = place(value, value);
    if (value < mostIntensity)
      mark({at.x(), area.top(), at.x(), area.bottom()}, {at.x() - 40, area.bottom() + 3, 80, line},
           Qt::AlignHCenter, value);
    if (at.y() > area.top() && at.y() < area.bottom())
      mark({area.left(), at.y(), area.right(), at.y()},
           {0, at.y() - line / 2, area.left() - 6, line}, Qt::AlignRight, value);
  }
  painter.drawText(area.adjusted(0, 0, -4, -2), Qt::AlignRight | Qt::AlignBottom,
                   tr("GFLOP/s, over operations per byte"));
}

void Roofline::paintRoofs(QPainter &painter) const {
  const double peak = profile.roofs().gflops();
  QStringList legend;
  painter.setClipRect(plotArea());
  for (const records::Roofs::Level &level : profile.roofs().levels()) {
    const QPointF start = place(leastIntensity, leastIntensity * level.gb_per_s()),
                  ridge = place(peak / level.gb_per_s(), peak);
    painter.setPen(Theme::colors().dimText);
    painter.drawPolyline(QPolygonF({start, ridge, place(mostIntensity, peak)}));
    legend << tr("%1  %L2 GB/s")
                  .arg(QString::fromStdString(level.name()))
                  .arg(level.gb_per_s(), 0, 'f', 0);
  }
  painter.drawText(plotArea().adjusted(0, 0, -4, -1.6 * fontMetrics().height()),
                   Qt::AlignRight | Qt::AlignBottom, legend.join('\n'));
  painter.drawText(QRectF(plotArea().topLeft(), place(mostIntensity, peak) - QPointF(4, 3)),
                   Qt::AlignRight | Qt::AlignBottom, tr("%L1 GFLOP/s").arg(peak, 0, 'f', 0));
  painter.setClipping(false);
}

void Roofline::paintEvent(QPaintEvent *) {
  const Colors &colors = Theme::colors();
  QPainter painter(this);
  painter.fillRect(rect(), colors.canvas);
  if (profile.roofs().levels().empty())
    return;
  paintAxes(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  paintRoofs(painter);
  auto dot = [&](int kernel, const QColor &color, double opacity) {
    const double radius = 2.5 + 14 * std::sqrt(profile.kernels(kernel).ms() / profile.total_ms());
    painter.setPen(color);
    painter.setBrush(faded(color, opacity));
    if (const std::optional<QPointF> point = pointOf(kernel))
      painter.drawEllipse(*point, radius, radius);
  };
  for (int kernel = 0; kernel < profile.kernels_size(); ++kernel)
    dot(kernel, colors.accent, 0.25);
  if (selected >= 0 && selected < profile.kernels_size())
    dot(selected, colors.selected, 0.9);
}

void Roofline::mousePressEvent(QMouseEvent *event) {
  if (const int kernel = kernelAt(event->position()); kernel >= 0)
    Q_EMIT kernelPicked(kernel);
}

bool Roofline::event(QEvent *event) {
  if (event->type() != QEvent::ToolTip)
    return QWidget::event(event);
  const auto *help = static_cast<QHelpEvent *>(event);
  const int kernel = kernelAt(help->pos());
  QToolTip::showText(
      help->globalPos(),
      kernel < 0 ? QString()
                 : plainToolTip(QString::fromStdString(profile.kernels(kernel).name()) + '\n' +
                                toStringList(profile.kernels(kernel).nodes()).mid(0, 4).join(", ")),
      this);
  return true;
}

} // namespace stairwell
