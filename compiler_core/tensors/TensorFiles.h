#pragma once

#include "compiler_core/records/Inputs.pb.h"
#include "compiler_core/records/Tensor.pb.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace stairwell {

/// The tensors of a file, by its extension: one from .npy, .pb, .csv, .tsv or .txt, and all those
/// of an .npz, with their names. Text is read as float64, in the rows and columns that it has.
llvm::Expected<std::vector<records::Tensor>> readTensors(llvm::StringRef path);

/// The tensor in a file that is meant for `spec`, under its name. Text takes the type and shape of
/// `spec`, and an .npz gives its only array or the one of that name. Other files give their own
/// type and shape: `fitInput` checks those.
llvm::Expected<records::Tensor> readTensor(llvm::StringRef path, const records::TensorSpec &spec);

/// Writes .npy, .pb or .csv, by the extension, atomically. .npy holds a type that NumPy lacks
/// in a wider one.
llvm::Error writeTensor(llvm::StringRef path, const records::Tensor &tensor);

/// What an ONNX test-data folder holds: input_0.pb, input_1.pb, ... and output_0.pb, ...
struct TestData {
  std::vector<records::Tensor> inputs;
  std::vector<records::Tensor> outputs;
};

/// Reads such a folder; .npy files with those names do too.
llvm::Expected<TestData> readTestData(llvm::StringRef folder);

/// Those of `files`, in order. Without any, those of the inputs' test-data folder.
llvm::Expected<std::vector<records::Tensor>>
readExpectedOutputs(const google::protobuf::RepeatedPtrField<std::string> &files,
                    const records::Inputs &inputs, const records::Signature &signature);

} // namespace stairwell
