#pragma once

#include "compiler_core/records/Experiments.pb.h"
#include "compiler_core/session/Session.h"

namespace stairwell {

llvm::Expected<records::Measures> measure(const records::MeasureRequest &request, Session &session);

/// Times whole runs by turns, so that whatever else the machine does hits both alike; then the
/// kernels, in the same way.
llvm::Expected<records::Comparison> compare(const records::CompareRequest &request,
                                            Session &session);

} // namespace stairwell
