#pragma once

#include "compiler_core/records/Recipe.pb.h"

#include "llvm/ADT/ArrayRef.h"

namespace stairwell {

/// The file and options that mean a recipe to stairwell-cli. Edits cannot be said there.
std::vector<std::string> argumentsOf(const records::Recipe &recipe);

} // namespace stairwell
