#pragma once

#include "compiler_core/records/Focus.pb.h"
#include "compiler_core/session/Session.h"

namespace stairwell {

llvm::Expected<records::Focus> focus(const records::FocusRequest &request, Session &session);

} // namespace stairwell
