#include "views/run/TensorImage.h"

#include "compiler_core/records/TensorValues.h"
#include "views/frame/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace stairwell {
namespace {

constexpr int64_t longestSide = 700;
constexpr int margin = 8, legendWidth = 90;
constexpr QRgb notFinite = qRgb(255, 0, 200);

int level(double share) {
  return std::isnan(share) ? 0 : qRound(255 * std::clamp(share, 0.0, 1.0));
}

} // namespace

void TensorImage::setSlice(TensorSlice shown, bool inColour, double lowest, double highest) {
  slice = std::move(shown);
  colourAxis = inColour && !slice.isEmpty() ? slice.colourAxis() : -1;
  if (colourAxis >= 0)
    slice.position[colourAxis] = 0;
  low = lowest;
  high = highest;
  image = {};
  update();
}

QRgb TensorImage::heatOf(double value) const {
  if (!std::isfinite(value))
    return notFinite;
  // A photograph that overshoots a little below zero should still look like one.
  if (3 * std::min(-low, high) <= std::max(-low, high)) {
    int grey = level((value - low) / (high - low));
    return qRgb(grey, grey, grey);
  }
  double strength = std::abs(value) / std::max(-low, high);
  QRgb end = value < 0 ? qRgb(20, 80, 190) : qRgb(200, 80, 0);
  auto fade = [&](int channel) { return level(1 - strength * (1 - channel / 255.0)); };
  return qRgb(fade(qRed(end)), fade(qGreen(end)), fade(qBlue(end)));
}

const QImage &TensorImage::picture() {
  if (!image.isNull() || slice.isEmpty())
    return image;
  int64_t rows = slice.sizeOf(slice.rowAxis), columns = slice.sizeOf(slice.columnAxis);
  image = QImage(static_cast<int>(std::min(columns, longestSide)),
                 static_cast<int>(std::min(rows, longestSide)), QImage::Format_RGB32);
  int64_t columnStride = slice.strideOf(slice.columnAxis),
          channelStride = slice.strideOf(colourAxis);
  for (int y = 0; y < image.height(); ++y) {
    int64_t start = slice.indexAt(y * rows / image.height(), 0);
    auto *line = reinterpret_cast<QRgb *>(image.scanLine(y));
    for (int x = 0; x < image.width(); ++x) {
      int64_t index = start + x * columns / image.width() * columnStride;
      auto channel = [&](int which) {
        return level((valueAt(*slice.tensor, index + which * channelStride) - low) / (high - low));
      };
      line[x] = colourAxis < 0 ? heatOf(valueAt(*slice.tensor, index))
                               : qRgb(channel(0), channel(1), channel(2));
    }
  }
  return image;
}

QRectF TensorImage::frame() const {
  QRectF room = QRectF(rect()).adjusted(margin, margin, -margin - legendWidth, -margin);
  // Cells are square, unless that would make the picture a mere line.
  QSizeF size = QSizeF(static_cast<double>(slice.sizeOf(slice.columnAxis)),
                       static_cast<double>(slice.sizeOf(slice.rowAxis)))
                    .scaled(room.size(), Qt::KeepAspectRatio)
                    .expandedTo({40, 40});
  return {room.topLeft(), size};
}

void TensorImage::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  painter.fillRect(rect(), Theme::colors().canvas);
  if (picture().isNull())
    return;
  QRectF area = frame();
  painter.setRenderHint(QPainter::SmoothPixmapTransform, image.width() > area.width());
  painter.drawImage(area, image);
  painter.setPen(Theme::colors().border);
  painter.drawRect(area);
  if (colourAxis >= 0)
    return;

  QRectF bar(area.right() + margin, area.top(), 10, area.height());
  for (int y = 0; y < bar.height(); ++y)
    painter.fillRect(QRectF(bar.left(), bar.top() + y, bar.width(), 1),
                     QColor(heatOf(high - (high - low) * y / bar.height())));
  painter.drawRect(bar);
  painter.setPen(Theme::colors().dimText);
  QRectF labels(bar.right() + 4, bar.top(), legendWidth, bar.height());
  painter.drawText(labels, Qt::AlignTop, locale().toString(high, 'g', 4));
  painter.drawText(labels, Qt::AlignBottom, locale().toString(low, 'g', 4));
}

bool TensorImage::event(QEvent *event) {
  if (event->type() != QEvent::ToolTip || slice.isEmpty())
    return QWidget::event(event);
  auto *help = static_cast<QHelpEvent *>(event);
  QRectF area = frame();
  auto along = [&](int axis, double share) {
    int64_t size = slice.sizeOf(axis);
    return std::min(size - 1, static_cast<int64_t>(share * static_cast<double>(size)));
  };
  if (area.contains(help->pos())) {
    int64_t index =
        slice.indexAt(along(slice.rowAxis, (help->y() - area.top()) / area.height()),
                      along(slice.columnAxis, (help->x() - area.left()) / area.width()));
    QToolTip::showText(help->globalPos(),
                       QString::fromStdString(positionText(*slice.tensor, index) + " = " +
                                              valueText(*slice.tensor, index)),
                       this);
  }
  return true;
}

} // namespace stairwell
