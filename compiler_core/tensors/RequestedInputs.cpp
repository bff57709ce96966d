#include "compiler_core/tensors/RequestedInputs.h"

#include "compiler_core/tensors/Inputs.h"
#include "compiler_core/tensors/TensorFiles.h"

namespace stairwell {

static llvm::Expected<InputSources> sourcesOf(const records::Signature &signature,
                                              const records::Inputs &inputs) {
  InputSources sources{.files = {inputs.files().begin(), inputs.files().end()},
                       .values = {inputs.values().begin(), inputs.values().end()},
                       .tensors = {inputs.tensors().begin(), inputs.tensors().end()},
                       .seed = inputs.seed(),
                       .image = inputs.image()};
  if (inputs.has_range())
    sources.range = {inputs.range().lowest(), inputs.range().highest()};
  if (!inputs.data_folder().empty()) {
    llvm::Expected<TestData> data = readTestData(inputs.data_folder());
    if (!data)
      return data.takeError();
    // The folder fills in what the given tensors leave.
    for (auto [index, tensor] : llvm::enumerate(data->inputs)) {
      if (!inputs.tensors().empty() && std::cmp_less(index, signature.inputs_size()))
        tensor.set_name(signature.inputs(index).name());
      if (llvm::none_of(inputs.tensors(),
                        [&](const auto &given) { return given.name() == tensor.name(); }))
        sources.tensors.push_back(std::move(tensor));
    }
  }
  return sources;
}

llvm::Expected<std::vector<records::Tensor>> resolveInputs(records::Signature signature,
                                                           const records::Inputs &inputs) {
  for (records::TensorSpec &spec : *signature.mutable_inputs())
    for (auto [size, name] : llvm::zip(*spec.mutable_shape(), spec.size_names()))
      if (size < 0 && inputs.dims().contains(name))
        size = inputs.dims().at(name);
  llvm::Expected<InputSources> sources = sourcesOf(signature, inputs);
  return sources ? gatherInputs(signature, *sources) : sources.takeError();
}

llvm::Expected<std::vector<records::Tensor>> givenInputs(const records::Signature &signature,
                                                         const records::Inputs &inputs) {
  llvm::Expected<InputSources> sources = sourcesOf(signature, inputs);
  if (!sources)
    return sources.takeError();
  sources->onlyGiven = true;
  return gatherInputs(signature, *sources);
}

} // namespace stairwell
