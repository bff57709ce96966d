#pragma once

#include "compiler_core/records/Activity.pb.h"

namespace stairwell {

/// "pass cse", "kernel Conv_3" or "reading the file".
inline std::string textOf(const records::Activity &activity) {
  return (activity.kind() == records::Activity::PASS     ? "pass "
          : activity.kind() == records::Activity::KERNEL ? "kernel "
                                                         : "") +
         activity.name();
}

} // namespace stairwell
