#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <onnx/onnx_pb.h>

namespace stairwell {

/// A parsed ONNX file whose initializers' raw data stays in the file's bytes.
struct ModelFile {
  llvm::Error read(llvm::StringRef file);

  std::string path;
  ::onnx::ModelProto model;
  std::shared_ptr<llvm::MemoryBuffer> bytes;
  llvm::DenseMap<const ::onnx::TensorProto *, llvm::StringRef> rawData;
};

} // namespace stairwell
