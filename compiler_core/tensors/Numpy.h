#pragma once

#include "compiler_core/records/Tensor.pb.h"

#include "llvm/Support/Error.h"

#include <vector>

namespace stairwell {

llvm::Expected<records::Tensor> parseNpy(llvm::StringRef bytes);

/// The arrays of an archive, in its order and under their names.
llvm::Expected<std::vector<records::Tensor>> parseNpz(llvm::StringRef bytes);

void printNpy(llvm::raw_ostream &stream, const records::Tensor &tensor);

} // namespace stairwell
