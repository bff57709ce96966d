#pragma once

#include "compiler_core/frontends/foreign/text/Sketch.h"
#include "compiler_core/support/ir/OwnedModule.h"

namespace stairwell {

/// A sketch as unregistered ops, for whatever walks IR. It is not for passes, and need not verify.
/// Each op's location is its first line.
OwnedModule moduleOf(const Sketch &sketch);

/// Whether some op is in the syntax of a dialect that Stairwell lacks.
bool hasUnknownDialect(const Sketch &sketch);

/// Whether the text is another compiler's, as opposed to having a mistake in it.
bool isForeign(const Sketch &sketch);

} // namespace stairwell
