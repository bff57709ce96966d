#pragma once

#include "views/run/TensorSlice.h"

#include <QImage>
#include <QWidget>

namespace stairwell {

/// A slice as a picture: in colour along an axis of three channels, otherwise as a heat map that is
/// grey or, where both signs matter, blue below zero and orange above.
class TensorImage : public QWidget {
  Q_OBJECT

public:
  /// `lowest` and `highest` are the ends of the scale.
  void setSlice(TensorSlice shown, bool inColour, double lowest, double highest);
  /// A large slice is sampled.
  const QImage &picture();

protected:
  void paintEvent(QPaintEvent *event) override;
  bool event(QEvent *event) override;

private:
  QRgb heatOf(double value) const;
  QRectF frame() const;

  TensorSlice slice;
  int colourAxis = -1;
  double low = 0, high = 0;
  QImage image;
};

} // namespace stairwell
