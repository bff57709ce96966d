#include "compiler_core/pipeline/Specialization.h"

#include "compiler_core/dialects/Weights.h"
#include "compiler_core/passes/build_entry_point/EntrySignature.h"
#include "compiler_core/passes/onnx_specialize/DecidingInputs.h"
#include "compiler_core/pipeline/FixedSizes.h"
#include "compiler_core/pipeline/Program.h"

using namespace mlir;

namespace stairwell {

static bool givesAny(const records::Inputs &inputs) {
  return !inputs.files().empty() || !inputs.values().empty() || !inputs.tensors().empty() ||
         !inputs.data_folder().empty();
}

llvm::Expected<std::vector<std::string>> bindDecidingInputs(func::FuncOp entry,
                                                            const records::Recipe &recipe) {
  std::vector<std::string> names;
  SmallVector<DecidingInput> deciding =
      entry ? decidingInputs(entry) : SmallVector<DecidingInput>();
  // A function that cannot be called is refused later, with a better message.
  auto signature =
      deciding.empty() ? std::nullopt : llvm::expectedToOptional(entrySignatureOf(entry));
  if (!signature)
    return names;
  for (DecidingInput input : deciding)
    names.push_back(signature->inputs(input.index).name());
  if (!givesAny(recipe.inputs()))
    return names;

  llvm::Expected<std::vector<records::Tensor>> tensors = resolveInputs(*signature, recipe.inputs());
  if (!tensors)
    return tensors.takeError();
  records::Recipe shapes;
  for (auto [input, name] : llvm::zip(deciding, names))
    *(*shapes.mutable_shapes())[name].mutable_sizes() = (*tensors)[input.index].shape();
  if (llvm::Error error = fixSizes(entry, shapes))
    return error;
  for (auto [input, name] : llvm::zip(deciding, names)) {
    auto fill = [&](MutableArrayRef<char> bytes) {
      llvm::copy((*tensors)[input.index].data(), bytes.begin());
    };
    if (auto type = dyn_cast<RankedTensorType>(entry.getArgument(input.index).getType());
        type && input.byValue)
      entry.setArgAttr(input.index, givenValueAttrName, makeConstant(type, name, fill));
  }
  return names;
}

} // namespace stairwell
