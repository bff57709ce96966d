#pragma once

#include "compiler_core/records/Recipe.pb.h"
#include <string_view>

namespace stairwell {

/// One step for each pass in MLIR's pipeline syntax. Only their tool can tell if they are known.
records::Pipeline toolSteps(std::string_view text);

} // namespace stairwell
