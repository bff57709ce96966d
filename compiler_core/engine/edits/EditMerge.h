#pragma once

#include "compiler_core/engine/edits/OpPairs.h"

namespace stairwell {

/// Where an edit does not fit, and why.
struct EditConflict {
  /// In the edited text.
  mlir::Location place;
  std::string reason;
};

/// Makes the changes that turn `base` into `edited` in `current`. All three share a context. The
/// result is not verified, and after a conflict it is of no use.
std::optional<EditConflict> mergeEdit(const OpKeys &base, const OpKeys &edited,
                                      const OpKeys &current);

} // namespace stairwell
