#pragma once

#include "compiler_core/records/Profile.pb.h"
#include "views/frame/Axis.h"
#include "views/frame/NameShortener.h"

#include <QWidget>

namespace stairwell {

/// The kernels of one run along a time axis. The wheel zooms, and dragging pans.
class Timeline : public QWidget {
  Q_OBJECT

public:
  /// The profile outlives it; call reset() when it changes.
  explicit Timeline(const records::Profile &profile);

  void reset();
  /// -1 for none.
  void selectKernel(int kernel);
  QRectF boxOf(const records::Profile::Event &event) const;

Q_SIGNALS:
  void kernelPicked(int kernel);

protected:
  bool event(QEvent *event) override;
  void paintEvent(QPaintEvent *event) override;
  void resizeEvent(QResizeEvent *event) override;
  void wheelEvent(QWheelEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseReleaseEvent(QMouseEvent *event) override;
  void mouseDoubleClickEvent(QMouseEvent *event) override;

private:
  const records::Profile::Event *eventAt(QPointF point) const;
  void paintRuler(QPainter &painter) const;

  const records::Profile &profile;
  Axis time;
  NameShortener shortener;
  int selected = -1;
  double pressX = 0, lastX = 0;
};

} // namespace stairwell
