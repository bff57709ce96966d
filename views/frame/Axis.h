#pragma once

#include <vector>

namespace stairwell {

/// The part of a range of numbers that a chart shows, and the pixels that it is drawn across.
class Axis {
public:
  /// Shows all of a new range. `narrowest` limits zooming in.
  void setLimits(double least, double most, double narrowest);
  /// `from` is the pixel of the low end, so for an axis that points up it is the greater.
  void setPixels(double from, double to);

  double low() const { return shownLow; }
  double high() const { return shownHigh; }
  bool showsAll() const { return shownLow <= lowest && shownHigh >= highest; }
  double toPixel(double value) const;
  double toValue(double pixel) const;

  void show(double from, double to);
  void showAll() { show(lowest, highest); }
  /// Moves as little as brings some of [from, to] into sight.
  void reveal(double from, double to);
  void zoom(double factor, double aboutPixel);
  void drag(double pixels);

  enum class Ticks { Decimal, Whole, Binary };
  /// Round values in sight that are at least `spacing` pixels apart.
  std::vector<double> ticks(Ticks kind, double spacing) const;

private:
  double lowest = 0, highest = 1, narrowestSpan = 1;
  double shownLow = 0, shownHigh = 1;
  double lowPixel = 0, highPixel = 1;
};

} // namespace stairwell
