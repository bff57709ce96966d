#pragma once

#include "compiler_core/records/Tensor.pb.h"

#include "llvm/Support/JSON.h"

namespace stairwell {

/// Its name, type and shape, and its first few values.
void printTensor(llvm::raw_ostream &stream, const records::Tensor &tensor);

/// Its name, type and shape.
llvm::json::Object toJson(const records::Tensor &tensor);

/// Writes output_0.npy, output_1.npy, ... in place of all such files, unless `folder` is empty.
llvm::Error saveOutputs(llvm::StringRef folder,
                        const google::protobuf::RepeatedPtrField<records::Tensor> &outputs);

} // namespace stairwell
