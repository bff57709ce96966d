#pragma once

#include "compiler_core/support/errors/Observer.h"

namespace stairwell {

/// Prints diagnostics on standard error and, if that is a terminal, a line of progress.
class Terminal : public Observer {
public:
  /// `supervisor` hears of each activity too.
  explicit Terminal(Observer &supervisor) : supervisor(supervisor) {}

  void onActivity(const records::Activity &activity) override;
  void onDiagnostic(const records::Diagnostic &diagnostic) override;

  /// Call before printing anything else.
  void clearProgress();

private:
  Observer &supervisor;
};

} // namespace stairwell
