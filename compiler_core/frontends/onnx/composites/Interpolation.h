#pragma once

#include "compiler_core/frontends/onnx/composites/Expr.h"

namespace stairwell::onnx {

/// The weight of a sample at `distance` from the point that is wanted.
inline Expr linearWeight(const Expr &distance) { return (1 - distance.apply("Abs")).apply("Relu"); }

/// The same for Keys's cubic, whose slope at distance 1 is `a`.
inline Expr cubicWeight(const Expr &distance, double a) {
  Expr d = distance.apply("Abs");
  Expr near = (d * (a + 2) - (a + 3)) * d * d + 1;
  Expr far = (d - 1) * (d - 2) * (d - 2) * a;
  return (d <= 1).choose(near, (d < 2).choose(far, 0));
}

} // namespace stairwell::onnx
