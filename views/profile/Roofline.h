#pragma once

#include "compiler_core/records/Profile.pb.h"

#include <QWidget>

namespace stairwell {

/// Each kernel's speed over its operations per byte, under the machine's roofs, on log scales.
class Roofline : public QWidget {
  Q_OBJECT

public:
  explicit Roofline(const records::Profile &profile);

  /// -1 for none.
  void selectKernel(int kernel);
  /// Unset for a kernel whose work is not known.
  std::optional<QPointF> pointOf(int kernel) const;
  QSize minimumSizeHint() const override { return {220, 110}; }

Q_SIGNALS:
  void kernelPicked(int kernel);

protected:
  void paintEvent(QPaintEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  bool event(QEvent *event) override;

private:
  QRectF plotArea() const;
  double topGflops() const { return 2.5 * profile.roofs().gflops(); }
  QPointF place(double intensity, double gflops) const;
  int kernelAt(QPointF point) const;
  void paintAxes(QPainter &painter) const;
  void paintRoofs(QPainter &painter) const;

  const records::Profile &profile;
  int selected = -1;
};

} // namespace stairwell
