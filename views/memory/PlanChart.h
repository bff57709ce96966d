#pragma once

#include "views/frame/Axis.h"
#include "views/memory/Plan.h"

#include <QCoreApplication>
#include <QPainter>

#include <optional>

namespace stairwell {

/// What is in sight and marked. Charts that stand side by side share one.
struct ChartState {
  Axis time, address;
  int selected = -1;
  /// By buffer; empty with no focus.
  std::vector<bool> isInFocus;
  int hovered = -1;
  std::optional<int64_t> cursor;

  /// Shows all of `plan`, with room up to the address `top`.
  void frame(const Plan &plan, int64_t top);
};

/// Draws a plan as address against lifetime, on the screen or in a file.
class PlanChart {
  Q_DECLARE_TR_FUNCTIONS(PlanChart)

public:
  /// Fits the axes of `state` to `size`.
  PlanChart(const Plan &plan, ChartState &state, QSizeF size, const QFont &font);

  void paint(QPainter &painter) const;
  QRectF plotArea() const { return plot; }
  QRectF boxOf(int buffer) const;
  /// -1 if there is none within a pixel or two.
  int bufferAt(QPointF point) const;

private:
  void paintHeader(QPainter &painter) const;
  void paintAxes(QPainter &painter) const;
  void paintPools(QPainter &painter) const;
  void paintChains(QPainter &painter) const;
  void paintBuffer(QPainter &painter, int buffer) const;
  void paintLabel(QPainter &painter, QRectF box, const QString &name, const QString &size) const;
  void paintSelection(QPainter &painter) const;
  void paintLiveBytes(QPainter &painter) const;
  void paintCursor(QPainter &painter) const;
  double xOf(int64_t step) const { return state.time.toPixel(static_cast<double>(step)); }
  double yOf(int64_t bytes) const { return state.address.toPixel(static_cast<double>(bytes)); }
  double middleOf(int64_t step) const { return (xOf(step) + xOf(step + 1)) / 2; }

  const Plan &plan;
  const ChartState &state;
  QFont font, smallFont;
  QFontMetricsF metrics;
  /// The strip, above the plot, has the live bytes.
  QRectF whole, strip, plot;
};

/// Writes a picture of the whole plan: SVG if the name ends in `.svg`, and otherwise PNG. Returns
/// what went wrong, or nothing.
QString savePlanPicture(const Plan &plan, const QString &path);

} // namespace stairwell
