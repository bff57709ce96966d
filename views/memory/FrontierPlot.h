#pragma once

#include "compiler_core/records/MemoryPlan.pb.h"

#include <QWidget>

namespace stairwell {

/// The plans of a model, as pool against measured time.
class FrontierPlot : public QWidget {
  Q_OBJECT

public:
  FrontierPlot();

  void setFrontier(const records::Frontier &measured);
  const records::Frontier &frontier() const { return shown; }
  /// The point with this pool is marked as the compiled one.
  void setCurrent(int64_t poolBytes);
  QPointF placeOf(int point) const;

  QSize minimumSizeHint() const override { return {160, 90}; }

Q_SIGNALS:
  void pointPicked(const stairwell::records::Frontier::Point &point);

protected:
  void paintEvent(QPaintEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseReleaseEvent(QMouseEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;

private:
  struct Axes;
  Axes axes() const;
  int pointNear(QPointF place) const;

  records::Frontier shown;
  int64_t currentBytes = -1;
};

} // namespace stairwell
