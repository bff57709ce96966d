#include "views/frame/Axis.h"

#include <algorithm>
#include <cmath>

namespace stairwell {

void Axis::setLimits(double least, double most, double narrowest) {
  // Doubles cannot tell closer values apart.
  narrowestSpan = std::max(narrowest, 1e-12 * std::max(std::abs(least), std::abs(most)));
  lowest = least;
  highest = std::max(most, least + narrowestSpan);
  shownLow = lowest;
  shownHigh = highest;
}

void Axis::setPixels(double from, double to) {
  lowPixel = from;
  highPixel = from == to ? to + 1 : to;
}

double Axis::toPixel(double value) const {
  const double pixel =
      lowPixel + (value - shownLow) / (shownHigh - shownLow) * (highPixel - lowPixel);
  // Painting is slow or wrong for shapes that reach very far off the screen.
  return std::clamp(pixel, -3e4, 3e4);
}

double Axis::toValue(double pixel) const {
  return shownLow + (pixel - lowPixel) / (highPixel - lowPixel) * (shownHigh - shownLow);
}

void Axis::show(double from, double to) {
  const double span = std::min(std::max(to - from, narrowestSpan), highest - lowest);
  shownLow = std::max(std::min(from, highest - span), lowest);
  shownHigh = span == highest - lowest ? highest : shownLow + span;
}

void Axis::reveal(double from, double to) {
  if (to > shownLow && from < shownHigh)
    return;
  const double middle = (from + to) / 2, half = (shownHigh - shownLow) / 2;
  show(middle - half, middle + half);
}

void Axis::zoom(double factor, double aboutPixel) {
  const double about = toValue(aboutPixel);
  factor = std::min(factor, (shownHigh - shownLow) / narrowestSpan);
  show(about - (about - shownLow) / factor, about + (shownHigh - about) / factor);
}

void Axis::drag(double pixels) {
  const double shift = toValue(0) - toValue(pixels);
  show(shownLow + shift, shownHigh + shift);
}

std::vector<double> Axis::ticks(Ticks kind, double spacing) const {
  double least = std::abs(toValue(spacing) - toValue(0));
  if (kind != Ticks::Decimal)
    least = std::max(least, 1.0);
  double step = std::exp2(std::ceil(std::log2(least)));
  if (kind != Ticks::Binary) {
    const double decade = std::pow(10, std::floor(std::log10(least)));
    step = decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
  }
  std::vector<double> values;
  for (double count = std::ceil(shownLow / step); count * step <= shownHigh; ++count)
    values.push_back(count * step);
  return values;
}

} // namespace stairwell
