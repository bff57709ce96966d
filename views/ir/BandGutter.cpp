#include "views/ir/BandGutter.h"

#include "views/frame/Theme.h"
#include "views/ir/CodePane.h"

#include <QPainter>
#include <QPainterPath>
#include <QScrollBar>

namespace stairwell {

QColor bandFill(int band) { return faded(Theme::category(band % 2 == 0 ? 0 : 2), 0.1); }

BandGutter::BandGutter(const CodePane &pane) : pane(pane) {
  setFixedWidth(fontMetrics().height() * 3 / 2);
  connect(pane.verticalScrollBar(), &QScrollBar::valueChanged, this, qOverload<>(&QWidget::update));
  connect(&pane, &CodePane::laidOut, this, qOverload<>(&QWidget::update));
}

void BandGutter::paintEvent(QPaintEvent *) {
  QPainter painter(this);
  QRect area(0, mapFromGlobal(pane.viewport()->mapToGlobal(QPoint())).y(), width(),
             pane.viewport()->height());
  painter.fillRect(rect(), Theme::colors().panel);
  painter.setClipRect(area);
  painter.setRenderHint(QPainter::Antialiasing);

  const Rows &rows = pane.rows();
  const std::vector<Rows::Strip> &strips = rows.strips();
  const int top = pane.verticalScrollBar()->value();
  auto yOf = [&](int64_t strip) { return area.y() + qreal(strip - top) * pane.stripHeight(); };
  auto firstFrom = [&](int row) {
    return std::ranges::lower_bound(strips, row, {}, &Rows::Strip::row) - strips.begin();
  };
  for (int64_t strip = top; strip < std::ssize(strips) && yOf(strip) < area.bottom();) {
    int number = rows.bandOf(strips[strip].row);
    if (number < 0) {
      ++strip;
      continue;
    }
    const Rows::Band &band = rows.band(number);
    qreal begin = yOf(firstFrom(band.firstRow)), middle = width() / 2.0;
    qreal left = yOf(firstFrom(band.endRows[Left])), right = yOf(firstFrom(band.endRows[Right]));
    QPainterPath shape({0, begin});
    shape.lineTo(width(), begin);
    shape.lineTo(width(), right);
    shape.cubicTo(middle, right, middle, left, 0, left);
    painter.fillPath(shape, Theme::colors().canvas);
    painter.fillPath(shape, faded(bandFill(number), 0.28));
    strip = std::max<int64_t>(strip + 1, firstFrom(std::ranges::max(band.endRows)));
  }
}

} // namespace stairwell
