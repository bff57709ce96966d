#pragma once

#include "compiler_core/records/Inputs.pb.h"

#include <QString>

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

} // namespace stairwell
