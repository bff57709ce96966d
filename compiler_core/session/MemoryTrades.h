#pragma once

// Other plans than the one that a recipe gives: before, smaller, and all that are worth their time.

#include "compiler_core/records/MemoryPlan.pb.h"
#include "compiler_core/session/Session.h"

namespace stairwell {

/// Gives the plan of a stage its advice, if `band-kernels` led to it.
llvm::Error addAdvice(records::MemoryPlan &plan, Session &session);

/// See `MemoryRequest.with_whole_tensors`. Empty if no pass has ordered or banded the stage.
llvm::Expected<records::MemoryPlan> planWithWholeTensors(const records::MemoryRequest &request,
                                                         Session &session);

llvm::Error measureFrontier(const records::FrontierRequest &request, Session &session,
                            llvm::function_ref<void(const records::Frontier &)> onPoint);

} // namespace stairwell
