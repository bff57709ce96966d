#pragma once

#include "compiler_core/frontends/onnx/import/Domains.h"

namespace stairwell {

/// The domain `com.microsoft`, whose ops ONNX Runtime's optimiser, quantiser and model builder
/// write. They become `onnx.microsoft.*`, or the standard op that means the same.
const Domain &microsoftDomain();

} // namespace stairwell
