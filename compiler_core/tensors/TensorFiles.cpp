#include "compiler_core/tensors/TensorFiles.h"

#include "compiler_core/support/errors/Files.h"
#include "compiler_core/tensors/Numpy.h"
#include "compiler_core/tensors/OnnxTensor.h"
#include "compiler_core/tensors/TensorText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace llvm;

namespace stairwell {
namespace {

using records::Tensor;

Expected<std::vector<Tensor>> asList(Expected<Tensor> tensor) {
  if (!tensor)
    return tensor.takeError();
  std::vector<Tensor> list;
  list.push_back(std::move(*tensor));
  return list;
}

Expected<std::vector<Tensor>> parseTensors(StringRef bytes, StringRef extension,
                                           const records::TensorSpec *spec) {
  if (extension == ".npy")
    return asList(parseNpy(bytes));
  if (extension == ".npz")
    return parseNpz(bytes);
  if (extension == ".pb")
    return asList(parseOnnxTensor(bytes));
  if (extension == ".csv" || extension == ".tsv" || extension == ".txt")
    return asList(spec ? parseTensorText(bytes, *spec) : parseTensorText(bytes));
  return badInput("tensors are read from .npy, .npz, .pb, .csv, .tsv and .txt files");
}

Expected<std::vector<Tensor>> readFor(StringRef path, const records::TensorSpec *spec) {
  auto file = readFile(path);
  if (!file)
    return file.takeError();
  auto tensors = parseTensors((*file)->getBuffer(), extensionOf(path), spec);
  if (!tensors)
    return withPlace(path, tensors.takeError());
  return tensors;
}

/// Reads `prefix`0, `prefix`1, ... from among the files of `folder`.
Error readNumbered(StringRef folder, ArrayRef<std::string> files, StringRef prefix,
                   std::vector<Tensor> &tensors) {
  std::map<size_t, StringRef> numbered;
  for (StringRef extension : {".pb", ".npy"})
    for (StringRef file : files) {
      StringRef stem = sys::path::stem(file);
      size_t number = 0;
      if (extensionOf(file) == extension && stem.consume_front_insensitive(prefix) &&
          !stem.getAsInteger(10, number))
        numbered.try_emplace(number, file);
    }
  for (auto [number, file] : numbered) {
    if (number != tensors.size())
      return badInput("{0}: {1}{2}.pb is missing", folder, prefix, tensors.size());
    auto read = readTensors(file);
    if (!read)
      return read.takeError();
    tensors.push_back(std::move(read->front()));
  }
  return Error::success();
}

} // namespace

Expected<std::vector<Tensor>> readTensors(StringRef path) { return readFor(path, nullptr); }

Expected<Tensor> readTensor(StringRef path, const records::TensorSpec &spec) {
  auto tensors = readFor(path, &spec);
  if (!tensors)
    return tensors.takeError();
  for (Tensor &tensor : *tensors)
    if (tensors->size() == 1 || tensor.name() == spec.name()) {
      tensor.set_name(spec.name());
      return std::move(tensor);
    }
  return badInput("{0}: there is no array '{1}'; it holds {2}", path, spec.name(),
                  join(map_range(*tensors, [](const Tensor &each) { return each.name(); }), ", "));
}

Error writeTensor(StringRef path, const Tensor &tensor) {
  std::string extension = extensionOf(path);
  auto *print = extension == ".npy"   ? printNpy
                : extension == ".pb"  ? printOnnxTensor
                : extension == ".csv" ? printCsv
                                      : nullptr;
  if (!print)
    return badInput("{0}: tensors are saved as .npy, .pb or .csv", path);
  return writeFile(path, [&](raw_ostream &stream) { print(stream, tensor); });
}

Expected<TestData> readTestData(StringRef folder) {
  std::vector<std::string> files;
  std::error_code code;
  for (sys::fs::directory_iterator entry(folder, code), end; !code && entry != end;
       entry.increment(code))
    files.push_back(entry->path());
  if (code)
    return badInput("{0}: cannot be read as a folder: {1}", folder, code.message());

  TestData data;
  if (Error error = readNumbered(folder, files, "input_", data.inputs))
    return error;
  if (Error error = readNumbered(folder, files, "output_", data.outputs))
    return error;
  if (data.inputs.empty() && data.outputs.empty())
    return badInput("{0}: there is no input_0.pb in it{1}", folder,
                    sys::fs::is_directory(folder + "/test_data_set_0")
                        ? "; name its folder test_data_set_0"
                        : "");
  return data;
}

llvm::Expected<std::vector<records::Tensor>>
readExpectedOutputs(const google::protobuf::RepeatedPtrField<std::string> &files,
                    const records::Inputs &inputs, const records::Signature &signature) {
  if (files.size() > signature.outputs_size())
    return badInput("{0} expected outputs were given, but the model has {1}", files.size(),
                    signature.outputs_size());
  std::vector<records::Tensor> outputs;
  for (auto [file, spec] : llvm::zip(files, signature.outputs()))
    if (llvm::Error error = readTensor(file, spec).moveInto(outputs.emplace_back()))
      return error;
  if (!files.empty() || inputs.data_folder().empty())
    return outputs;
  llvm::Expected<TestData> data = readTestData(inputs.data_folder());
  if (!data)
    return data.takeError();
  return std::move(data->outputs);
}

} // namespace stairwell
