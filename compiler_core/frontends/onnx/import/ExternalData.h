#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

#include <onnx/onnx_pb.h>

#include <memory>

namespace stairwell {

/// Maps the files in which a model keeps its tensors, each once, and only files of the model's own.
class ExternalData {
public:
  struct File {
    std::string path;
    llvm::sys::fs::mapped_file_region region;
  };

  /// `bytes` are valid while `file` is held.
  struct Range {
    std::shared_ptr<const File> file;
    uint64_t offset = 0;
    llvm::StringRef bytes;
  };

  explicit ExternalData(llvm::StringRef modelPath) : modelPath(modelPath) {}

  /// The `size` bytes of a tensor whose data is external.
  llvm::Expected<Range> find(const ::onnx::TensorProto &tensor, uint64_t size);

  /// Of the files that have been mapped.
  std::vector<std::string> paths() const {
    std::vector<std::string> all;
    for (const auto &file : files)
      all.push_back(file.second->path);
    return all;
  }

private:
  llvm::Expected<std::string> resolve(llvm::StringRef location) const;
  llvm::Expected<std::shared_ptr<const File>> map(llvm::StringRef location);

  std::string modelPath;
  llvm::StringMap<std::shared_ptr<const File>> files;
};

} // namespace stairwell
