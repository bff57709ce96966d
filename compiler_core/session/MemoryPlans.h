#pragma once

#include "compiler_core/records/MemoryPlan.pb.h"
#include "compiler_core/session/Session.h"

#include "llvm/Support/JSON.h"

namespace stairwell {

/// A plan with violations is still an answer.
llvm::Expected<records::MemoryPlan> memoryPlan(const records::MemoryRequest &request,
                                               Session &session);

llvm::json::Object toJson(const records::MemoryPlan &plan);

/// As a picture or JSON if the name ends in `.svg`, `.png` or `.json`, and otherwise as CSV.
llvm::Error saveMemoryPlan(const records::MemoryPlan &plan, llvm::StringRef file,
                           PlanPainter painter);

} // namespace stairwell
