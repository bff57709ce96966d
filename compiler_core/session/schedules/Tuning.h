#pragma once

#include "compiler_core/records/Schedules.pb.h"
#include "compiler_core/session/Session.h"

namespace stairwell {

llvm::Expected<records::Schedules> listSchedules(const records::Recipe &recipe, Session &session);
llvm::Expected<records::Trial> trySchedule(const records::TrialRequest &request, Session &session);

/// An error from `onTuned` ends it.
llvm::Error tune(const records::TuneRequest &request, Session &session,
                 llvm::function_ref<void(const records::Trial &)> onTrial,
                 llvm::function_ref<llvm::Error(const records::Tuned &)> onTuned);

} // namespace stairwell
