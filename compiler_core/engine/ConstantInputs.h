#pragma once

#include "compiler_core/frontends/Source.h"

namespace stairwell {

/// Makes constants of the inputs that a recipe gives files for. The others keep their names.
llvm::Error bindConstants(const records::Recipe &recipe, Source &source);

} // namespace stairwell
