#include "compiler_core/frontends/onnx/GivenInputs.h"

#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/frontends/FixedSizes.h"
#include "compiler_core/tensors/RequestedInputs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace stairwell {
namespace {

/// With no names of sizes. Unset if it would allow no more than `declared` does.
std::optional<records::Signature> adaptableSignature(records::Signature declared,
                                                     ArrayRef<DefaultedInput> defaulted) {
  bool allowsMore = false;
  llvm::StringSet<> names;
  for (records::TensorSpec &input : *declared.mutable_inputs()) {
    allowsMore |= input.unranked();
    for (std::string &name : *input.mutable_size_names())
      allowsMore |= !name.empty() && !names.insert(std::exchange(name, "")).second;
  }
  for (const DefaultedInput &input : defaulted) {
    if (llvm::errorToBool(addInput(declared, input.type, input.names))) {
      declared.mutable_inputs()->RemoveLast();
      continue;
    }
    declared.mutable_inputs()->rbegin()->set_needs_name(true);
    declared.mutable_inputs()->rbegin()->clear_size_names();
    allowsMore = true;
  }
  return allowsMore ? std::optional(std::move(declared)) : std::nullopt;
}

void makeArgument(func::FuncOp entry, const DefaultedInput &input) {
  unsigned position = entry.getNumArguments();
  (void)entry.insertArgument(position, input.type, input.names, entry.getLoc());
  if (Value constant = input.constant) {
    constant.replaceAllUsesWith(entry.getArgument(position));
    constant.getDefiningOp()->erase();
  }
  entry.setType(
      entry.cloneTypeWith(entry.getArgumentTypes(), entry.front().back().getOperandTypes()));
}

/// A name stays with the first value that it gets, and leaves the sizes that have another.
void separateSizes(func::FuncOp entry, const records::Signature &declared,
                   const records::Recipe &recipe, const llvm::StringMap<records::Tensor> &given) {
  llvm::StringMap<int64_t> values;
  for (const records::TensorSpec &input : declared.inputs())
    if (auto shape = recipe.shapes().find(input.name()); shape != recipe.shapes().end())
      for (auto [name, size] : llvm::zip(input.size_names(), shape->second.sizes()))
        values.try_emplace(name, size);
  for (auto [position, input] : llvm::enumerate(declared.inputs())) {
    auto tensor = given.find(input.name());
    if (tensor == given.end())
      continue;
    SmallVector<std::string> kept;
    bool differs = false;
    for (auto [axis, name] : llvm::enumerate(input.size_names())) {
      if (name.empty())
        continue;
      int64_t size = tensor->second.shape(axis);
      if (values.try_emplace(name, size).first->second == size)
        kept.push_back(std::to_string(axis) + ":" + name);
      else
        differs = true;
    }
    if (differs)
      entry.setArgAttr(position, "onnx.dim_params",
                       StringAttr::get(entry.getContext(), llvm::join(kept, ",")));
  }
}

} // namespace

bool givesAny(const records::Inputs &inputs) {
  return !inputs.files().empty() || !inputs.values().empty() || !inputs.tensors().empty() ||
         !inputs.data_folder().empty();
}

llvm::Error adaptToGivenInputs(func::FuncOp entry, ArrayRef<DefaultedInput> defaulted,
                               const records::Recipe &recipe, records::Opened &opened) {
  // A function that cannot be called is refused later, with a better message.
  auto declared = entry ? llvm::expectedToOptional(entrySignatureOf(entry)) : std::nullopt;
  auto adaptable = declared ? adaptableSignature(*declared, defaulted) : std::nullopt;
  if (!adaptable)
    return llvm::Error::success();
  *opened.mutable_adaptable() = *adaptable;

  llvm::StringMap<records::Tensor> given;
  if (givesAny(recipe.inputs())) {
    auto tensors = givenInputs(*adaptable, recipe.inputs());
    if (!tensors)
      return tensors.takeError();
    for (records::Tensor &tensor : *tensors)
      given.try_emplace(std::string(tensor.name()), std::move(tensor));
  }
  for (const DefaultedInput &input : defaulted) {
    if (StringRef name = input.names.getAs<StringAttr>("onnx.name"); given.contains(name)) {
      makeArgument(entry, input);
      opened.add_deciding_inputs(name.str());
    }
  }

  records::Signature arguments = llvm::cantFail(entrySignatureOf(entry));
  separateSizes(entry, arguments, recipe, given);
  records::Recipe ranks;
  for (const records::TensorSpec &input : arguments.inputs()) {
    if (!input.unranked() || recipe.shapes().contains(input.name()))
      continue;
    opened.add_deciding_inputs(input.name());
    if (auto tensor = given.find(input.name()); tensor != given.end())
      *(*ranks.mutable_shapes())[input.name()].mutable_sizes() = tensor->second.shape();
  }
  return fixSizes(entry, ranks);
}

} // namespace stairwell
