#pragma once

#include "compiler_core/records/Inputs.pb.h"

#include "llvm/Support/Error.h"

namespace stairwell {

/// One tensor for each input of `signature`.
llvm::Expected<std::vector<records::Tensor>> resolveInputs(records::Signature signature,
                                                           const records::Inputs &inputs);

/// Only those that are not left to chance.
llvm::Expected<std::vector<records::Tensor>> givenInputs(const records::Signature &signature,
                                                         const records::Inputs &inputs);

} // namespace stairwell
