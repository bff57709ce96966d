#include "compiler_core/engine/ConstantInputs.h"

#include "compiler_core/backend/signature/EntrySignature.h"
#include "compiler_core/engine/DefaultPipelines.h"
#include "compiler_core/frontends/FixedSizes.h"
#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/frontends/linalg/Signless.h"
#include "compiler_core/records/InputFiles.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Weights.h"
#include "compiler_core/tensors/RequestedInputs.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace stairwell {
namespace {

FrontEnd::ConstantOp constantOpIn(ModuleOp module) {
  const std::vector<std::string> work = workLeftIn(module);
  for (const FrontEnd *frontEnd : frontEnds())
    if (llvm::is_contained(work, frontEnd->name) && !frontEnd->constantOp().name.empty())
      return frontEnd->constantOp();
  return {};
}

/// Whoever calls the constants `input_N` will call the other inputs so too, by their old positions.
void numberInputsIfConstantsAre(records::Signature &signature, const records::Recipe &recipe) {
  records::Signature numbered = signature;
  for (auto [position, input] : llvm::enumerate(*numbered.mutable_inputs())) {
    if (StringRef(input.name()).starts_with("input_"))
      return;
    input.set_name("input_" + std::to_string(position));
  }
  if (llvm::expectedToOptional(givenInputs(numbered, constantsOf(recipe))))
    signature = numbered;
}

Value buildConstant(BlockArgument input, const records::Tensor &tensor, FrontEnd::ConstantOp op) {
  ImplicitLocOpBuilder builder(input.getLoc(), input.getOwner(), input.getOwner()->begin());
  builder.getContext()->loadDialect<arith::ArithDialect>();
  ElementsAttr value = makeConstant(
      RankedTensorType::get(tensor.shape(), getElementTypeOrSelf(input)), tensor.name(),
      [&](MutableArrayRef<char> bytes) { llvm::copy(tensor.data(), bytes.begin()); });
  if (auto type = dyn_cast<MemRefType>(input.getType())) {
    builder.getContext()->loadDialect<memref::MemRefDialect>();
    OpBuilder detached(builder.getContext());
    auto global = memref::GlobalOp::create(detached, input.getLoc(), blobKey(tensor.name()),
                                           builder.getStringAttr("private"), type, value,
                                           /*constant=*/true, builder.getI64IntegerAttr(64));
    SymbolTable(input.getOwner()->getParentOp()->getParentOp()).insert(global);
    return memref::GetGlobalOp::create(builder, type, global.getName());
  }
  if (!isa<TensorType>(input.getType()))
    return arith::ConstantOp::create(builder, cast<TypedAttr>(*value.value_begin<Attribute>()));
  if (!op.name.empty())
    return builder
        .OpBuilder::create(input.getLoc(), builder.getStringAttr(op.name), {}, input.getType(),
                           builder.getNamedAttr(op.attribute, value))
        ->getResult(0);
  Value signless = arith::ConstantOp::create(builder, withoutSign(value));
  return signless.getType() == input.getType()
             ? signless
             : UnrealizedConversionCastOp::create(builder, input.getType(), signless).getResult(0);
}

} // namespace

llvm::Error bindConstants(const records::Recipe &recipe, Source &source) {
  if (recipe.constants().empty())
    return llvm::Error::success();
  func::FuncOp entry = source.entry;
  if (!entry)
    return badInput("the file has no function whose inputs can still become constants");
  llvm::Expected<records::Signature> signature = entrySignatureOf(entry);
  if (!signature)
    return signature.takeError();
  for (const std::string &given : recipe.constants())
    if (!StringRef(given).contains('=') && extensionOf(given) != ".npz")
      return badInput("the constant {0} needs the name of its input, as NAME=FILE", given);
  numberInputsIfConstantsAre(*signature, recipe);
  auto tensors = givenInputs(*signature, constantsOf(recipe));
  if (!tensors)
    return tensors.takeError();
  records::Recipe shapes;
  for (const records::Tensor &tensor : *tensors)
    *(*shapes.mutable_shapes())[tensor.name()].mutable_sizes() = tensor.shape();
  for (auto [position, input] : llvm::enumerate(signature->inputs()))
    entry.setArgAttr(position, "onnx.name", StringAttr::get(entry.getContext(), input.name()));
  if (llvm::Error error = fixSizes(entry, shapes))
    return error;

  const FrontEnd::ConstantOp op = constantOpIn(source.module.get());
  const SmallVector<unsigned> written(writtenArguments(entry));
  BitVector bound(entry.getNumArguments());
  for (const records::Tensor &tensor : *tensors) {
    const unsigned position =
        std::ranges::find(signature->inputs(), tensor.name(), &records::TensorSpec::name) -
        signature->inputs().begin();
    BlockArgument input = entry.getArgument(position);
    if (auto buffer = dyn_cast<MemRefType>(input.getType());
        buffer && (llvm::is_contained(written, position) || !buffer.getLayout().isIdentity()))
      return badInput("input '{0}' cannot be a constant, since it is written to or has strides",
                      tensor.name());
    input.replaceAllUsesWith(buildConstant(input, tensor, op));
    bound.set(position);
  }
  (void)entry.eraseArguments(bound);
  for (std::string &file : filesOf(constantsOf(recipe)))
    source.opened.add_data_files(std::move(file));
  return llvm::Error::success();
}

} // namespace stairwell
