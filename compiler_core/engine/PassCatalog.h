#pragma once

#include "compiler_core/records/PassCatalog.pb.h"

namespace stairwell {

/// Every registered pass and pass pipeline.
records::PassCatalog makePassCatalog();

} // namespace stairwell
