#pragma once

#include "compiler_core/records/Inputs.pb.h"

#include <QStringList>

namespace stairwell {

/// What the user has given for one input, over whatever the test data or random values would be.
struct InputChoice {
  enum Kind { Default, File, Typed };

  Kind kind = Default;
  /// A path, or values.
  QString text;

  static InputChoice of(const records::Inputs &inputs, const std::string &name);
  void applyTo(records::Inputs &inputs, const std::string &name) const;
};

/// The ONNX test-data folders beside a model, in the order of their numbers.
QStringList testDataBeside(const QString &model);

} // namespace stairwell
