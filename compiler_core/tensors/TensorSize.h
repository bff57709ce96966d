#pragma once

#include "compiler_core/records/Tensor.pb.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace stairwell {

/// A tensor that is read or made up may have this many dimensions, as in NumPy.
inline constexpr size_t largestTensorRank = 64;

/// The bytes of a tensor whose shape comes from outside. An unknown type, a negative size, too high
/// a rank and a count that overflows are errors.
llvm::Expected<int64_t> checkedByteCount(records::ElementType type, llvm::ArrayRef<int64_t> shape);

/// Zeros, unless they would take more than a run's input may: 2 GB, which is what one message
/// between processes can hold.
llvm::Expected<records::Tensor> allocateTensor(records::ElementType type,
                                               llvm::ArrayRef<int64_t> shape);

} // namespace stairwell
