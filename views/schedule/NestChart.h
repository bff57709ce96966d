#pragma once

#include "compiler_core/records/Schedules.pb.h"

#include <QWidget>

namespace stairwell {

/// A kernel's loops, one inside the other, each with its bytes against the caches.
class NestChart : public QWidget {
  Q_OBJECT

public:
  NestChart();

  void setNest(const records::Schedules::Kernel &kernel, const records::Schedules &all);
  QSize minimumSizeHint() const override;

protected:
  void paintEvent(QPaintEvent *event) override;

private:
  int rowHeight() const { return fontMetrics().height() + 8; }
  void paintLoop(QPainter &painter, const records::Schedules::Level &level,
                 const QRectF &box) const;

  google::protobuf::RepeatedPtrField<records::Schedules::Level> levels;
  std::array<double, 2> caches{};
};

} // namespace stairwell
