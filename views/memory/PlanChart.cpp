#include "views/memory/PlanChart.h"

#include "views/frame/ReplaceFile.h"
#include "views/frame/Theme.h"
#include "views/memory/PlanText.h"

#include <QBuffer>
#include <QGuiApplication>
#include <QPainterPath>
#include <QRegularExpression>
#include <QSvgGenerator>

using namespace Qt::StringLiterals;

namespace stairwell {
namespace {

using records::MemoryPlan;

QFont smaller(QFont font) {
  font.setPointSizeF(font.pointSizeF() * 0.88);
  return font;
}

QPen curvePen() { return {faded(Theme::colors().text, 0.7), 1}; }
QPen boundPen() { return {Theme::colors().accent, 1, Qt::DashLine}; }
QPen poolPen() { return {Theme::colors().dimText, 1}; }

void paintPeakMark(QPainter &painter, QPointF tip) {
  painter.setPen(Qt::NoPen);
  painter.setBrush(Theme::colors().removed);
  painter.drawPolygon(QPolygonF{tip, tip + QPointF(-5, -8), tip + QPointF(5, -8)});
}

/// The ticks' values, all in the largest unit that says them in a few digits.
QStringList addressLabels(const std::vector<double> &ticks) {
  const QStringList units = {PlanChart::tr("B"), PlanChart::tr("KiB"), PlanChart::tr("MiB"),
                             PlanChart::tr("GiB"), PlanChart::tr("TiB")};
  auto suits = [&](double unit) {
    return std::ranges::any_of(ticks, [&](double tick) { return tick >= unit; }) &&
           std::ranges::all_of(ticks, [&](double tick) { return std::fmod(tick, unit / 8) == 0; });
  };
  int unit = 0;
  while (unit + 1 < units.size() && suits(std::pow(1024, unit + 1)))
    ++unit;
  QStringList labels;
  for (double tick : ticks)
    labels << (tick == 0
                   ? u"0"_s
                   : u"%L1 %2"_s.arg(tick / std::pow(1024, unit), 0, 'g', 15).arg(units[unit]));
  return labels;
}

} // namespace

void ChartState::frame(const Plan &plan, int64_t top) {
  time.setLimits(static_cast<double>(plan.firstStep()), static_cast<double>(plan.endStep()), 1);
  // The names of chains stand above the pool.
  address.setLimits(0, (plan.record().chains().empty() ? 1.03 : 1.14) * static_cast<double>(top),
                    8);
}

PlanChart::PlanChart(const Plan &plan, ChartState &state, QSizeF size, const QFont &font)
    : plan(plan), state(state), font(font), smallFont(smaller(font)), metrics(smallFont),
      whole({}, size) {
  const double line = metrics.height();
  plot = whole.adjusted(metrics.horizontalAdvance("000,000 KiB") + 6, line + 12, -12, -line - 8);
  strip = plot;
  strip.setHeight(std::round(std::clamp(0.15 * plot.height(), 1.6 * line, 6 * line)));
  strip.translate(0, 6);
  plot.setTop(strip.bottom() + 4);
  state.time.setPixels(plot.left(), plot.right());
  state.address.setPixels(plot.bottom(), plot.top());
}

QRectF PlanChart::boxOf(int position) const {
  const Plan::Buffer &buffer = plan.buffer(position);
  const double left = xOf(buffer.lower()), bottom = yOf(buffer.offset());
  // Nothing is too small to see.
  return {QPointF(left, std::min(yOf(buffer.offset() + buffer.size()), bottom - 1.5)),
          QPointF(std::max(xOf(buffer.upper()), left + 1), bottom)};
}

int PlanChart::bufferAt(QPointF point) const {
  int found = -1;
  double leastArea = INFINITY;
  for (int buffer = 0; buffer < plan.count() && plot.contains(point); ++buffer) {
    QRectF box = boxOf(buffer);
    const double area = box.width() * box.height();
    const double dx = box.width() < 4 ? 1.5 : 0, dy = box.height() < 4 ? 1.5 : 0;
    if (area < leastArea && box.adjusted(-dx, -dy, dx, dy).contains(point)) {
      found = buffer;
      leastArea = area;
    }
  }
  return found;
}

void PlanChart::paint(QPainter &painter) const {
  painter.fillRect(whole, Theme::colors().canvas);
  paintHeader(painter);
  painter.setFont(smallFont);
  paintAxes(painter);
  painter.save();
  painter.setClipRect(plot.adjusted(0, 0, 1, 1));
  paintPools(painter);
  paintChains(painter);
  for (int buffer = 0; buffer < plan.count(); ++buffer)
    paintBuffer(painter, buffer);
  painter.setPen(boundPen());
  const double bound = yOf(plan.record().lower_bound_bytes());
  painter.drawLine(QLineF(plot.left(), bound, plot.right(), bound));
  painter.setRenderHint(QPainter::Antialiasing);
  paintSelection(painter);
  painter.restore();
  paintLiveBytes(painter);
  paintCursor(painter);
}

void PlanChart::paintHeader(QPainter &painter) const {
  const QRectF header(plot.left(), 2, plot.width(), strip.top() - 10);
  const QString headline = PlanText(plan).headline();
  QFont bold = font;
  bold.setBold(true);
  const QFontMetricsF boldMetrics(bold);
  painter.setFont(bold);
  painter.setPen(plan.record().violations().empty() ? Theme::colors().text : Theme::colors().error);
  painter.drawText(header, Qt::AlignVCenter,
                   boldMetrics.elidedText(headline, Qt::ElideRight, header.width()));

  painter.setFont(smallFont);
  const std::pair<QString, QPen> legend[] = {
      {tr("peak"), Qt::NoPen}, {tr("lower bound"), boundPen()}, {tr("live bytes"), curvePen()}};
  const double y = header.center().y();
  double x = header.right();
  for (const auto &[name, pen] : legend) {
    x -= metrics.horizontalAdvance(name);
    if (x - 36 < header.left() + boldMetrics.horizontalAdvance(headline))
      break;
    painter.setPen(Theme::colors().dimText);
    painter.drawText(QRectF(x, header.top(), 200, header.height()), Qt::AlignVCenter, name);
    painter.setPen(pen);
    if (pen.style() == Qt::NoPen)
      paintPeakMark(painter, {x - 10, y + 4});
    else
      painter.drawLine(QLineF(x - 22, y, x - 5, y));
    x -= pen.style() == Qt::NoPen ? 28 : 36;
  }
}

void PlanChart::paintAxes(QPainter &painter) const {
  const Colors &colors = Theme::colors();
  const double line = metrics.height();
  const std::vector<double> addresses = state.address.ticks(Axis::Ticks::Binary, 2 * line);
  QStringList labels = addressLabels(addresses);
  for (double tick : addresses) {
    const double y = state.address.toPixel(tick);
    painter.setPen(colors.grid);
    painter.drawLine(QLineF(plot.left(), y, plot.right(), y));
    painter.setPen(colors.dimText);
    painter.drawText(QRectF(0, y - line, plot.left() - 6, 2 * line),
                     Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, labels.takeFirst());
  }
  const double labelWidth = metrics.horizontalAdvance(QString::number(plan.endStep())) + 30;
  for (double tick : state.time.ticks(Axis::Ticks::Whole, labelWidth)) {
    const double x = state.time.toPixel(tick);
    painter.setPen(colors.border);
    painter.drawLine(QLineF(x, plot.bottom(), x, plot.bottom() + 5));
    painter.setPen(colors.dimText);
    if (x + labelWidth - 30 < whole.right())
      painter.drawText(QPointF(x + 3, plot.bottom() + line), QString::number(tick + 0.0, 'f', 0));
  }
  painter.drawText(QRectF(0, plot.bottom() + 6, plot.left() - 6, line), Qt::AlignRight, tr("step"));
  painter.setPen(colors.border);
  painter.drawLine(plot.bottomLeft(), plot.bottomRight());
}

/// A pool is held for the whole run, so it is a band from side to side.
void PlanChart::paintPools(QPainter &painter) const {
  auto paintBand = [&](int64_t offset, int64_t size, double opacity) {
    const QRectF band(QPointF(plot.left(), yOf(offset + size)), QPointF(plot.right(), yOf(offset)));
    painter.fillRect(band, faded(Theme::colors().dimText, opacity));
    return band;
  };
  if (plan.record().layout() == MemoryPlan::ONE_POOL) {
    const QRectF band = paintBand(0, plan.record().pool_bytes(), 0.08);
    painter.setPen(poolPen());
    painter.drawLine(band.topLeft(), band.topRight());
  } else if (plan.record().layout() == MemoryPlan::POOL_EACH) {
    for (int buffer = 0; buffer < plan.count(); ++buffer)
      paintBand(plan.buffer(buffer).offset(), plan.buffer(buffer).size(), buffer % 2 ? 0.05 : 0.14);
  }
}

void PlanChart::paintChains(QPainter &painter) const {
  const QColor color = Theme::colors().accent;
  for (const MemoryPlan::Chain &chain : plan.record().chains()) {
    const QRectF span(QPointF(xOf(chain.lower()) + 1, plot.top()),
                      QPointF(xOf(chain.upper()) - 1, plot.bottom()));
    painter.fillRect(span, faded(color, 0.07));
    painter.fillRect(QRectF(span.topLeft(), QSizeF(span.width(), 2)), faded(color, 0.6));
    const QRectF label = QRectF(span.left(), span.top() + 2, span.width(), metrics.height()) & plot;
    painter.setPen(color);
    for (const QString &text : {tr("%1 bands of height %2").arg(chain.rounds()).arg(chain.rows()),
                                u"%1×"_s.arg(chain.rounds())})
      if (metrics.horizontalAdvance(text) <= label.width()) {
        painter.drawText(label, Qt::AlignCenter, text);
        break;
      }
  }
}

void PlanChart::paintBuffer(QPainter &painter, int position) const {
  const QRectF box = boxOf(position);
  if (!box.intersects(plot))
    return;
  const bool isAside = !state.isInFocus.empty()
                           ? !state.isInFocus[position]
                           : state.selected >= 0 && position != state.selected &&
                                 !plan.conflict(position, state.selected);
  const bool isFaulty = plan.isFaulty(position);
  const QColor strong =
      isFaulty ? Theme::colors().error : Theme::category(plan.sizeClass(position));
  painter.setOpacity(isAside ? 0.3 : 1);
  if (box.width() < 3 || box.height() < 3) {
    painter.fillRect(box, faded(strong, 0.7));
    painter.setOpacity(1);
    return;
  }
  painter.setPen(faded(strong, position == state.hovered || isFaulty ? 1 : 0.55));
  // Where faulty buffers overlap, both show through.
  painter.setBrush(isFaulty ? faded(strong, 0.25) : Theme::categoryFill(plan.sizeClass(position)));
  painter.drawRect(box);

  // Each result that takes the bytes over gets its own stretch of the box.
  const Plan::Buffer &buffer = plan.buffer(position);
  QString name = QString::fromStdString(buffer.id()), size = PlanText::bytes(buffer.size());
  QRectF stretch = box;
  for (const MemoryPlan::Tensor &tensor : buffer.tensors()) {
    if (tensor.sharing() != MemoryPlan::Tensor::IN_PLACE || tensor.writers().empty())
      continue;
    const double x = middleOf(tensor.writers(0));
    painter.setPen(QPen(faded(strong, 0.7), 1, Qt::DotLine));
    painter.drawLine(QLineF(x, box.top(), x, box.bottom()));
    if (x - stretch.left() < 4 * metrics.height())
      continue;
    paintLabel(painter, QRectF(stretch.topLeft(), QPointF(x, box.bottom())),
               std::exchange(name, QString::fromStdString(tensor.name())), std::exchange(size, {}));
    stretch.setLeft(x);
  }
  paintLabel(painter, stretch, name, size);
  painter.setOpacity(1);
}

void PlanChart::paintLabel(QPainter &painter, QRectF box, const QString &name,
                           const QString &size) const {
  box &= plot;
  const double line = metrics.height();
  const bool standsUp =
      box.height() > 1.3 * box.width() && metrics.horizontalAdvance(name) > box.width() - 6;
  const QSizeF room = (standsUp ? box.size().transposed() : box.size()) - QSizeF(6, 0);
  if (room.height() < line - 3 ||
      room.width() < std::min(2 * line, metrics.horizontalAdvance(name)))
    return;
  const bool showsSize = !size.isEmpty() && room.height() >= 2 * line + 2 &&
                         room.width() >= metrics.horizontalAdvance(size);
  const QTransform before = painter.transform();
  painter.translate(box.center());
  painter.rotate(standsUp ? -90 : 0);
  const QRectF first(-room.width() / 2, showsSize ? -line : -line / 2, room.width(), line);
  const int flags = Qt::AlignCenter | Qt::TextSingleLine | Qt::TextDontClip;
  painter.setPen(Theme::colors().text);
  // An SVG file cannot hold control characters.
  static const QRegularExpression unprintable(R"([\p{Cc}\x{FFFE}\x{FFFF}])");
  painter.drawText(
      first, flags,
      plan.shortener().wordsThatFit(name, metrics, room.width()).replace(unprintable, " "));
  painter.setPen(Theme::colors().dimText);
  if (showsSize)
    painter.drawText(first.translated(0, line), flags, size);
  painter.setTransform(before);
}

/// In a strip of its own, as a curve over the boxes would cross their labels.
void PlanChart::paintLiveBytes(QPainter &painter) const {
  const double peak = static_cast<double>(std::max<int64_t>(plan.record().lower_bound_bytes(), 1));
  QPainterPath curve(strip.bottomLeft());
  QList<QRectF> area;
  for (const Plan::Point &point : plan.liveBytes()) {
    const QPointF last = curve.currentPosition();
    const double x = std::clamp(xOf(point.step), strip.left(), strip.right());
    const double y = strip.bottom() - strip.height() * static_cast<double>(point.bytes) / peak;
    area << QRectF(QPointF(std::round(last.x()), last.y()), QPointF(std::round(x), strip.bottom()));
    curve.lineTo(x, last.y());
    if (x > strip.left() && x < strip.right())
      curve.lineTo(x, y);
    else
      curve.moveTo(x, y);
  }
  for (const QRectF &part : area)
    if (!part.isEmpty())
      painter.fillRect(part, faded(Theme::colors().dimText, 0.18));
  painter.strokePath(curve, curvePen());
  painter.setPen(boundPen());
  painter.drawLine(strip.topLeft(), strip.topRight());
  painter.setPen(Theme::colors().dimText);
  painter.drawText(QRectF(0, strip.top(), strip.left() - 6, strip.height()),
                   Qt::AlignRight | Qt::AlignVCenter, tr("alive"));
  painter.setRenderHint(QPainter::Antialiasing);
  if (const double x = middleOf(plan.record().peak_step()); x >= strip.left() && x <= strip.right())
    paintPeakMark(painter, {x, strip.top()});
}

/// Squares are writes and dots are reads; the ringed one keeps the buffer alive.
void PlanChart::paintSelection(QPainter &painter) const {
  if (state.selected < 0)
    return;
  const QColor color = Theme::colors().selected;
  const QRectF box = boxOf(state.selected);
  painter.fillRect(QRectF(box.left(), plot.top(), box.width(), plot.height()), faded(color, 0.06));
  painter.setPen(QPen(color, 2));
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(box);

  const Plan::Buffer &buffer = plan.buffer(state.selected);
  for (const MemoryPlan::Tensor &tensor : buffer.tensors()) {
    for (int step : tensor.writers())
      painter.fillRect(QRectF(middleOf(step) - 3.5, box.top() - 3.5, 7, 7), color);
    for (int step : tensor.readers()) {
      const bool isLast = step + 1 == buffer.upper();
      painter.setBrush(isLast ? Theme::colors().canvas : color);
      const double radius = isLast ? 4.5 : 2.5;
      painter.drawEllipse(QPointF(middleOf(step), box.top()), radius, radius);
    }
  }
}

void PlanChart::paintCursor(QPainter &painter) const {
  const double x = state.cursor ? middleOf(*state.cursor) : -1;
  if (x < plot.left() || x > plot.right())
    return;
  const Colors &colors = Theme::colors();
  painter.setPen(QPen(colors.accent, 1));
  // Among the buffers it is a tint, as a line would strike through their labels.
  painter.drawLine(QLineF(x, strip.top(), x, plot.top()));
  painter.drawLine(QLineF(x, plot.bottom(), x, plot.bottom() + 5));
  const double half = std::max(1.5, (xOf(*state.cursor + 1) - xOf(*state.cursor)) / 2);
  painter.fillRect(QRectF(x - half, plot.top(), 2 * half, plot.height()) & plot,
                   faded(colors.accent, 0.13));
  QString text =
      tr("%1: %2 alive").arg(*state.cursor).arg(PlanText::bytes(plan.liveBytesAt(*state.cursor)));
  if (const QString label = PlanText(plan).stepLabel(*state.cursor); !label.isEmpty())
    text += u"  ·  "_s + metrics.elidedText(label, Qt::ElideLeft, plot.width() / 3);
  QRectF tag(0, 0, metrics.horizontalAdvance(text) + 12, metrics.height() + 2);
  tag.moveBottom(strip.bottom());
  tag.moveLeft(x + 8 + tag.width() <= plot.right() ? x + 8
                                                   : std::max(x - 8 - tag.width(), plot.left()));
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colors.accent);
  painter.drawRoundedRect(tag, 3, 3);
  painter.setPen(colors.canvas);
  painter.drawText(tag, Qt::AlignCenter | Qt::TextSingleLine, text);
}

QString savePlanPicture(const Plan &plan, const QString &path) {
  constexpr QSize size(1400, 640);
  constexpr int dotsPerInch = 96, pngScale = 2;
  auto paintOn = [&](QPaintDevice &device) {
    ChartState state;
    state.frame(plan, plan.top());
    QPainter painter(&device);
    PlanChart(plan, state, size, QGuiApplication::font()).paint(painter);
  };
  QBuffer picture;
  picture.open(QIODevice::WriteOnly);
  if (path.endsWith(".svg", Qt::CaseInsensitive)) {
    QSvgGenerator svg;
    svg.setOutputDevice(&picture);
    svg.setSize(size);
    svg.setViewBox(QRect({}, size));
    svg.setResolution(dotsPerInch);
    svg.setTitle(PlanChart::tr("Memory pool"));
    svg.setDescription(PlanChart::tr("Address against lifetime"));
    paintOn(svg);
  } else {
    QImage image(size * pngScale, QImage::Format_RGB32);
    image.setDevicePixelRatio(pngScale);
    paintOn(image);
    image.save(&picture, "PNG");
  }
  return replaceFile(path, picture.data());
}

} // namespace stairwell
