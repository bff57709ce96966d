#pragma once

#include "compiler_core/records/HotCode.pb.h"
#include "compiler_core/session/Session.h"

namespace stairwell {

llvm::Expected<records::HotCode> sample(const records::SampleRequest &request, Session &session);
llvm::Expected<records::Heat> heatOf(const records::HeatRequest &request, Session &session);

} // namespace stairwell
