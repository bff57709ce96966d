#pragma once

#include "compiler_core/records/Inputs.pb.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace stairwell {

/// The tensor under the input's name, or an error that names the input, what it needs and what it
/// got. Types must match, except that one which NumPy lacks may be given as its `numpyTypeFor`.
llvm::Expected<records::Tensor> fitInput(records::Tensor tensor, const records::TensorSpec &spec);

/// Both ends can occur.
struct ValueRange {
  double lowest;
  double highest;
};

/// Uniform values, the same for a seed on every machine. Without a range, floats are in [-1, 1] and
/// integers 0 or 1. Unknown sizes are 1.
llvm::Expected<records::Tensor> randomTensor(const records::TensorSpec &spec, uint64_t seed,
                                             std::optional<ValueRange> range = {});

/// Where the inputs of a run come from. Files and values take precedence over test data.
struct InputSources {
  /// "NAME=FILE" or "FILE". Unnamed files go to the remaining inputs in order; an unnamed .npz
  /// gives all its arrays.
  std::vector<std::string> files;
  /// "NAME=VALUES", in the syntax of `parseTensorText`.
  std::vector<std::string> values;
  /// From a test-data folder: by name if all their names are inputs, otherwise in order.
  std::vector<records::Tensor> tensors;
  /// The inputs that are left get no tensor at all.
  bool onlyGiven = false;
  /// For the inputs that are left.
  uint64_t seed = 0;
  std::optional<ValueRange> range;
  /// For those of `files` that are pictures.
  records::ImageSettings image;
};

/// One checked tensor for each input. A named size has one value in all of them, random ones too.
llvm::Expected<std::vector<records::Tensor>> gatherInputs(const records::Signature &signature,
                                                          const InputSources &sources);

} // namespace stairwell
