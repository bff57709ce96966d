#pragma once

#include "compiler_core/records/Blame.pb.h"
#include "compiler_core/session/Session.h"

namespace stairwell {

/// Both compile the model once more, with the values in question as further outputs.
llvm::Expected<records::Probed> probe(Session &session, const records::ProbeRequest &request);
llvm::Expected<records::FirstBadNode> findFirstBadNode(Session &session,
                                                       const records::FirstBadNodeRequest &request);

} // namespace stairwell
