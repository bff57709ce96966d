#include "app/cli/TensorOutput.h"

#include "app/cli/Invocation.h"
#include "compiler_core/records/TensorValues.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/tensors/Numpy.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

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
  auto pathOf = [&](size_t index) {
    return llvm::formatv("{0}/output_{1}.npy", folder, index).str();
  };
  FileBatch files;
  files.makeFolder(folder.str());
  for (auto [index, output] : llvm::enumerate(outputs))
    files.add(pathOf(index), printed([&](llvm::raw_ostream &stream) { printNpy(stream, output); }));
  // An earlier run's further outputs would be taken for this one's.
  std::error_code code;
  for (llvm::sys::fs::directory_iterator entry(folder, code), end; !code && entry != end;
       entry.increment(code)) {
    llvm::StringRef name = llvm::sys::path::filename(entry->path());
    if (int index = 0; !name.rsplit('_').second.split('.').first.getAsInteger(10, index) &&
                       index >= outputs.size() && name == llvm::sys::path::filename(pathOf(index)))
      files.remove(pathOf(index));
  }
  return toError(files.commit());
}

} // namespace stairwell
