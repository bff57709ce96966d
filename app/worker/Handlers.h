#pragma once

#include "compiler_core/session/Session.h"

#include <google/protobuf/any.pb.h>

namespace stairwell {

using SendReply = llvm::function_ref<void(const google::protobuf::Message &)>;

/// Answers the body of one request.
llvm::Error handleRequest(const google::protobuf::Any &body, Session &session, SendReply send);

} // namespace stairwell
