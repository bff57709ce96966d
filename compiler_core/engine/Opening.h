#pragma once

#include "compiler_core/frontends/Source.h"
#include "compiler_core/support/errors/Observer.h"

namespace stairwell {

/// Has a recipe's file read by its front end, and prepares the module as the recipe says.
llvm::Expected<Source> openSource(const records::Recipe &recipe, Observer &observer);

/// Prepares a module that was read from another compiler's text in the same way. Any op that
/// Stairwell has no lowering for is an error.
llvm::Error takeOver(const records::Recipe &recipe, Source &source, Observer &observer);

/// Gives the signature's outputs the shapes that inference finds, leaving the module as it is.
void inferOutputShapes(Source &source);

} // namespace stairwell
