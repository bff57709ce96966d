#pragma once

#include "compiler_core/records/Activity.pb.h"
#include "compiler_core/records/Diagnostic.pb.h"

#include "llvm/ADT/Twine.h"

namespace stairwell {

/// Hears what a session does while it works. This one ignores it all.
class Observer {
public:
  virtual ~Observer() = default;

  /// Said before anything that may crash or take long.
  void begin(const llvm::Twine &name, records::Activity::Kind kind = records::Activity::CHORE) {
    records::Activity activity;
    activity.set_kind(kind);
    activity.set_name(name.str());
    onActivity(activity);
  }

  virtual void onActivity(const records::Activity &) {}

  /// Warnings and notes. Errors are returned instead.
  virtual void onDiagnostic(const records::Diagnostic &) {}
};

} // namespace stairwell
