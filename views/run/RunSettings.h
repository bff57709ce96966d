#pragma once

#include "compiler_core/records/TensorComparison.h"
#include "views/frame/Compilation.h"

namespace stairwell {

/// What the user has chosen for every kind of run, with the defaults filled in.
struct RunSettings {
  /// Until any are chosen, the model's first test data.
  records::Inputs inputs;
  Tolerance tolerance;
  /// Timed runs after a first one.
  int runs = 5;

  static RunSettings of(const Compilation &compilation);
  void applyTo(Compilation &compilation) const;
};

/// The test-data folders beside the open ONNX model, in the order of their numbers.
QStringList testDataOf(const Compilation &compilation);

} // namespace stairwell
