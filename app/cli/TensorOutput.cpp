#include "app/cli/TensorOutput.h"

#include "app/cli/Invocation.h"
#include "compiler_core/import/tensors/TensorFiles.h"
#include "compiler_core/records/TensorValues.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

namespace stairwell {

void printTensor(llvm::raw_ostream &stream, const records::Tensor &tensor) {
  constexpr int64_t shownValues = 10;
  stream << tensor.name() << ": " << describe(tensor) << "\n ";
  for (int64_t index = 0; index < std::min(elementCount(tensor), shownValues); ++index)
    stream << ' ' << valueText(tensor, index);
  stream << (elementCount(tensor) > shownValues ? " ...\n" : "\n");
}

llvm::json::Object toJson(const records::Tensor &tensor) {
  return llvm::json::Object{{"name", tensor.name()},
                            {"dtype", typeName(tensor.type())},
                            {"shape", jsonArray(tensor.shape())}};
}

llvm::Error saveOutputs(llvm::StringRef folder,
                        const google::protobuf::RepeatedPtrField<records::Tensor> &outputs) {
  if (folder.empty())
    return llvm::Error::success();
  if (std::error_code code = llvm::sys::fs::create_directories(folder))
    return llvm::createFileError(folder, code);
  for (auto [index, output] : llvm::enumerate(outputs))
    if (llvm::Error error =
            writeTensor(llvm::formatv("{0}/output_{1}.npy", folder, index).str(), output))
      return error;
  return llvm::Error::success();
}

} // namespace stairwell
