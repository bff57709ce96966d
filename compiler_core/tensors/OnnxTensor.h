#pragma once

#include "compiler_core/records/Tensor.pb.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace onnx {
class TensorProto;
} // namespace onnx

namespace stairwell {

/// The bytes that a tensor's elements take, once its type and shape are checked and it is known to
/// hold that many values. Tensors with external data are not for this.
llvm::Expected<int64_t> checkOnnxData(const ::onnx::TensorProto &proto);

/// ONNX stores two integers of 4 bits in a byte; this gives each its own. Both may start together.
void unpackNibbles(llvm::ArrayRef<char> packed, llvm::MutableArrayRef<char> bytes);

/// Writes the row-major elements of a checked tensor, from whichever field holds them.
void decodeOnnxData(const ::onnx::TensorProto &proto, llvm::MutableArrayRef<char> bytes);

/// Reads a serialised TensorProto, which is what a .pb file holds.
llvm::Expected<records::Tensor> parseOnnxTensor(llvm::StringRef bytes);

void printOnnxTensor(llvm::raw_ostream &stream, const records::Tensor &tensor);

} // namespace stairwell
