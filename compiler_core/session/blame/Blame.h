#pragma once

#include "compiler_core/records/Blame.pb.h"
#include "compiler_core/session/Session.h"

namespace stairwell {

using OnStageError = llvm::function_ref<void(const records::StageError &)>;

llvm::Expected<records::Blame> blame(Session &session, const records::BlameRequest &request,
                                     OnStageError onTried);

llvm::Expected<records::Reduced> reduce(Session &session, const records::ReduceRequest &request,
                                        OnStageError onTried);

} // namespace stairwell
