#pragma once

#include "compiler_core/records/Tensor.pb.h"

#include "llvm/Support/Error.h"

namespace stairwell {

/// Reads values that were typed ("1 2 3", "[[1, 2], [3, 4]]") or saved as CSV, with the type and
/// shape of `spec`. One value fills a tensor of fixed shape.
llvm::Expected<records::Tensor> parseTensorText(llvm::StringRef text,
                                                const records::TensorSpec &spec);

/// Reads them as float64, in the shape that their rows or brackets give.
llvm::Expected<records::Tensor> parseTensorText(llvm::StringRef text);

/// Writes one line for each run of the last dimension.
void printCsv(llvm::raw_ostream &stream, const records::Tensor &tensor);

} // namespace stairwell
