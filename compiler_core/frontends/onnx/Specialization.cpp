#include "compiler_core/frontends/onnx/Specialization.h"

#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/frontends/FixedSizes.h"
#include "compiler_core/frontends/onnx/GivenInputs.h"
#include "compiler_core/frontends/onnx/transforms/decompose/DecidingInputs.h"
#include "compiler_core/support/ir/Weights.h"
#include "compiler_core/tensors/RequestedInputs.h"

using namespace mlir;

namespace stairwell {

static llvm::Error bindInput(func::FuncOp entry, DecidingInput input, StringRef name,
                             const records::Tensor &tensor) {
  records::Recipe shapes;
  *(*shapes.mutable_shapes())[name.str()].mutable_sizes() = tensor.shape();
  if (llvm::Error error = fixSizes(entry, shapes))
    return error;
  auto fill = [&](MutableArrayRef<char> bytes) { llvm::copy(tensor.data(), bytes.begin()); };
  if (auto type = dyn_cast<RankedTensorType>(entry.getArgument(input.index).getType());
      type && input.byValue)
    entry.setArgAttr(input.index, givenValueAttrName, makeConstant(type, name, fill));
  return llvm::Error::success();
}

llvm::Expected<std::vector<std::string>> bindDecidingInputs(func::FuncOp entry,
                                                            const records::Recipe &recipe) {
  SmallVector<DecidingInput> deciding =
      entry ? decidingInputs(entry) : SmallVector<DecidingInput>();
  // A function that cannot be called is refused later, with a better message.
  auto signature =
      deciding.empty() ? std::nullopt : llvm::expectedToOptional(entrySignatureOf(entry));
  if (!signature)
    return std::vector<std::string>();

  if (givesAny(recipe.inputs())) {
    auto tensors = resolveInputs(*signature, recipe.inputs());
    if (!tensors)
      return tensors.takeError();
    // What a node waits for may show only once the nodes before it have their ranks.
    for (size_t bound = 0; bound < deciding.size();) {
      for (; bound < deciding.size(); ++bound) {
        unsigned index = deciding[bound].index;
        if (llvm::Error error = bindInput(entry, deciding[bound], signature->inputs(index).name(),
                                          (*tensors)[index]))
          return error;
      }
      for (DecidingInput further : decidingInputs(entry, deciding))
        if (!llvm::is_contained(deciding, further))
          deciding.push_back(further);
    }
  }
  std::vector<std::string> names;
  for (DecidingInput input : deciding)
    if (const std::string &name = signature->inputs(input.index).name();
        !llvm::is_contained(names, name))
      names.push_back(name);
  return names;
}

} // namespace stairwell
