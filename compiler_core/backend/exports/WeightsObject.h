#pragma once

#include "compiler_core/backend/llvm/LlvmProgram.h"

namespace stairwell {

/// Writes an ELF object that defines each weight's symbol, hidden, as its raw bytes. The bytes go
/// straight to the stream; LLVM's own object writer would hold three copies of them.
void writeWeightsObject(llvm::raw_ostream &stream, llvm::ArrayRef<Weight> weights,
                        const krnl::Target &target);

} // namespace stairwell
