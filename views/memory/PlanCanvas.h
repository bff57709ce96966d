#pragma once

#include "views/memory/PlanChart.h"

#include <QWidget>

namespace stairwell {

/// A plan's chart under the mouse and the keys. Both arguments outlive it.
class PlanCanvas : public QWidget {
  Q_OBJECT

public:
  PlanCanvas(const Plan &plan, ChartState &state);

  PlanChart chart() const { return {shown, state, size(), font()}; }
  const Plan &plan() const { return shown; }
  QSize minimumSizeHint() const override { return {200, 100}; }

Q_SIGNALS:
  /// The user zoomed, panned or hovered.
  void stateChanged();
  /// -1 for none.
  void bufferPicked(int buffer);
  void stepPicked(qint64 step);

protected:
  bool event(QEvent *event) override;
  void paintEvent(QPaintEvent *event) override;
  void wheelEvent(QWheelEvent *event) override;
  void mousePressEvent(QMouseEvent *event) override;
  void mouseMoveEvent(QMouseEvent *event) override;
  void mouseReleaseEvent(QMouseEvent *event) override;
  void mouseDoubleClickEvent(QMouseEvent *event) override;
  void leaveEvent(QEvent *event) override;
  void keyPressEvent(QKeyEvent *event) override;

private:
  enum class Gesture { None, Click, Pan, Scrub };

  /// Over the ruler or the curve of live bytes.
  bool isOverSteps(QPointF point) const;
  void hover(int buffer);
  void pickStepAt(double x);
  void moveCursor(int direction);
  void selectAboveOrBelow(int direction);

  const Plan &shown;
  ChartState &state;
  Gesture gesture = Gesture::None;
  QPointF lastPoint;
};

} // namespace stairwell
