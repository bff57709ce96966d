#pragma once

#include "compiler_core/records/Diagnostic.pb.h"

#include "llvm/ADT/Twine.h"

namespace stairwell {

/// Hears what a session does while it works. This one ignores it all.
class Observer {
public:
  virtual ~Observer() = default;

  /// Said before anything that may crash or take long, such as "pass cse".
  virtual void onActivity(const llvm::Twine &) {}

  /// Warnings and notes. Errors are returned instead.
  virtual void onDiagnostic(const records::Diagnostic &) {}
};

} // namespace stairwell
