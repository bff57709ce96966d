#pragma once

#include <QWidget>

#include <span>
#include <vector>

namespace stairwell {

/// One bar for each count, standing on the bottom of `area`. No count above 0 is invisible.
void drawBars(QPainter &painter, const QRectF &area, std::span<const int64_t> counts);

/// How values spread over equal ranges. Its tooltip gives a bar's range and count.
class Histogram : public QWidget {
  Q_OBJECT

public:
  void setCounts(std::vector<int64_t> counts, double lowest, double highest);

protected:
  void paintEvent(QPaintEvent *event) override;
  bool event(QEvent *event) override;

private:
  QRectF plot() const;

  std::vector<int64_t> bars;
  double low = 0, high = 0;
};

} // namespace stairwell
