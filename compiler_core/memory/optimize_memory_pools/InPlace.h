#pragma once

#include "compiler_core/memory/pooling/ByteCounts.h"
#include "compiler_core/memory/pooling/Lifetimes.h"

namespace stairwell::pooling {

/// Turns each result that can be written over a dying input into a view of the same buffer.
/// Returns whether it found any; `lifetimes` is then out of date.
bool reuseInputsInPlace(llvm::ArrayRef<const Lifetime *> buffers, const Lifetimes &lifetimes,
                        ByteCounts &counts, mlir::SymbolTableCollection &symbols);

} // namespace stairwell::pooling
