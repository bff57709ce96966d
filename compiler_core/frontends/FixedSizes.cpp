#include "compiler_core/frontends/FixedSizes.h"

#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/records/TensorValues.h"
#include "compiler_core/support/errors/Files.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

#include <map>
#include <set>

using namespace mlir;

namespace stairwell {
namespace {

using NamedSizes = std::map<std::string, int64_t>;

template <typename Names>
std::string listed(const Names &names) {
  return names.empty() ? "none" : llvm::join(names, ", ");
}

llvm::Error checkNames(const records::Signature &signature, const records::Recipe &recipe) {
  std::set<std::string> inputs;
  std::set<std::string> sizes;
  for (const records::TensorSpec &input : signature.inputs()) {
    inputs.insert(input.name());
    sizes.insert(input.size_names().begin(), input.size_names().end());
  }
  sizes.erase("");
  for (const auto &[name, shape] : recipe.shapes())
    if (!inputs.contains(name))
      return badInput("there is no input named '{0}'; the inputs are: {1}", name, listed(inputs));
  for (const auto &[name, size] : recipe.dims()) {
    if (!sizes.contains(name))
      return badInput("there is no size named '{0}'; the named sizes are: {1}", name,
                      listed(sizes));
    if (size < 0)
      return badInput("the size '{0}' cannot be {1}", name, size);
  }
  return llvm::Error::success();
}

/// Checks a shape against its input, and adds what it says of named sizes. A name that gets two
/// values says nothing.
llvm::Error learnFrom(ArrayRef<int64_t> shape, const records::TensorSpec &input,
                      NamedSizes &named) {
  if (std::ssize(shape) != input.shape_size() ||
      llvm::any_of(llvm::zip(shape, input.shape()), [](auto sizes) {
        auto [given, own] = sizes;
        return given < 0 || (own >= 0 && given != own);
      }))
    return badInput("the input '{0}' is {1}, so its shape cannot be {2}", input.name(),
                    describe(input), shapeText(shape));
  for (auto [size, name] : llvm::zip(shape, input.size_names()))
    if (!name.empty() && named.try_emplace(name, size).first->second != size)
      named[name] = ShapedType::kDynamic;
  return llvm::Error::success();
}

/// Null for a function of several blocks.
func::ReturnOp onlyReturnOf(Block &entry) {
  return entry.getParent()->hasOneBlock() ? dyn_cast<func::ReturnOp>(entry.back()) : nullptr;
}

/// ONNX ops and kernels' reads take any shape, and an input that is also an output passes its shape
/// on. Other ops go on seeing the old type.
void retype(BlockArgument argument, ArrayRef<int64_t> shape) {
  auto old = cast<ShapedType>(argument.getType());
  argument.setType(old.clone(shape));
  auto needsOldType = [&](OpOperand &use) {
    return !llvm::is_contained({"onnx", "kernel"},
                               use.getOwner()->getName().getDialectNamespace()) &&
           use.getOwner() != onlyReturnOf(*argument.getOwner());
  };
  if (argument.getType() == old || llvm::none_of(argument.getUses(), needsOldType))
    return;
  argument.getContext()->loadDialect<tensor::TensorDialect, memref::MemRefDialect>();
  auto builder = OpBuilder::atBlockBegin(argument.getOwner());
  Operation *castOp =
      isa<TensorType>(old)
          ? tensor::CastOp::create(builder, argument.getLoc(), old, argument).getOperation()
          : memref::CastOp::create(builder, argument.getLoc(), old, argument).getOperation();
  argument.replaceUsesWithIf(castOp->getResult(0), [&](OpOperand &use) {
    return use.getOwner() != castOp && needsOldType(use);
  });
}

} // namespace

llvm::Error fixSizes(func::FuncOp entry, const records::Recipe &recipe) {
  if (recipe.dims().empty() && recipe.shapes().empty())
    return llvm::Error::success();
  if (!entry)
    return badInput("the file has no function whose sizes can still be fixed");
  auto updateType = [&] {
    func::ReturnOp exit = onlyReturnOf(entry.front());
    entry.setType(FunctionType::get(entry.getContext(), entry.front().getArgumentTypes(),
                                    exit ? TypeRange(exit.getOperands()) : entry.getResultTypes()));
  };
  // A signature needs ranks, so inputs that have none get theirs first.
  for (BlockArgument argument : entry.getArguments()) {
    auto name = entry.getArgAttrOfType<StringAttr>(argument.getArgNumber(), "onnx.name");
    if (isa<UnrankedTensorType>(argument.getType()) && name && recipe.shapes().contains(name.str()))
      retype(argument, SmallVector<int64_t>(recipe.shapes().at(name.str()).sizes_size(),
                                            ShapedType::kDynamic));
  }
  updateType();

  llvm::Expected<records::Signature> signature = entrySignatureOf(entry);
  if (!signature)
    return signature.takeError();
  if (llvm::Error error = checkNames(*signature, recipe))
    return error;
  NamedSizes named;
  for (records::TensorSpec &input : *signature->mutable_inputs()) {
    auto given = recipe.shapes().find(input.name());
    if (given == recipe.shapes().end())
      continue;
    if (llvm::Error error = learnFrom(llvm::to_vector(given->second.sizes()), input, named))
      return error;
    *input.mutable_shape() = given->second.sizes();
  }

  for (const auto &[name, size] : recipe.dims())
    named[name] = size;
  for (auto [argument, input] : llvm::zip(entry.getArguments(), signature->inputs())) {
    if (!isa<RankedTensorType, MemRefType>(argument.getType()))
      continue;
    SmallVector<int64_t> shape;
    for (auto [axis, size] : llvm::enumerate(input.shape())) {
      auto fixed = std::cmp_less(axis, input.size_names_size()) ? named.find(input.size_names(axis))
                                                                : named.end();
      shape.push_back(size >= 0              ? size
                      : fixed != named.end() ? fixed->second
                                             : ShapedType::kDynamic);
    }
    retype(argument, shape);
  }
  updateType();
  return llvm::Error::success();
}

} // namespace stairwell
