#include "compiler_core/frontends/legacy/ForeignIr.h"

#include "compiler_core/frontends/onnx/import/Opsets.h"
#include "compiler_core/kernel/ir/KernelOps.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace stairwell {
namespace {

/// Operators that onnx-mlir split into several ops, by their ONNX name.
StringRef onnxNameOf(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .StartsWith("BatchNormalization", "BatchNormalization")
      .StartsWith("PadConsta", "Pad")
      .Case("MaxPoolSingleOut", "MaxPool")
      .Case("ConvNoBias", "Conv")
      .Case("GemmNoBias", "Gemm")
      .Default(name);
}

bool isOnnxOp(Operation *op) { return op->getName().getDialectNamespace() == "onnx"; }

/// An op of linalg or tosa that computes, and is not part of another's body.
bool isStructured(Operation *op) {
  return llvm::is_contained({"linalg", "tosa"}, op->getName().getDialectNamespace()) &&
         op->getNumOperands() > 0 && !op->hasTrait<OpTrait::IsTerminator>();
}

/// In 2020 a Pad's constant operands could be attributes, much as in opset 2.
void adoptPadOperands(Operation *op) {
  if (Attribute value = op->removeAttr("constant_value"))
    op->setAttr("value", value);
  // PadConstantPad has its value where the pads belong.
  if (op->hasAttr("pads") && op->getNumOperands() == 2 &&
      !isa<NoneType>(op->getOperand(1).getType())) {
    OpBuilder builder(op);
    op->insertOperands(1, buildNoValue(builder, op->getLoc()));
  }
}

bool verifiesQuietly(Operation *op) {
  ScopedDiagnosticHandler ignore(op->getContext(), [](Diagnostic &) {});
  return succeeded(op->getName().verifyInvariants(op));
}

LogicalResult adoptOp(Operation *op) {
  if (auto node = dyn_cast_or_null<StringAttr>(op->removeAttr("onnx_node_name"));
      node && !node.empty())
    op->setLoc(NameLoc::get(node, op->getLoc()));

  auto [spelling, opset] = splitOpsetSuffix(op->getName().stripDialect());
  if (op->isRegistered()) {
    // Until 2023 onnx-mlir had no suffix on ops whose axes are attributes.
    if (op->getDiscardableAttr("axes") || op->getDiscardableAttr("split"))
      opset = 11;
    else if (verifiesQuietly(op))
      return success();
  }
  StringRef name = onnxNameOf(spelling);
  if (name == "Pad")
    adoptPadOperands(op);
  return replaceFromOpset(op, name, std::max(opset.value_or(newestOpset), oldestOpset));
}

/// onnx.Return may give a more or less exact type than its function declares.
void adoptResultTypes(func::FuncOp function) {
  if (!function.getBody().hasOneBlock() || function.front().empty())
    return;
  SmallVector<Type> types(function.getResultTypes());
  for (auto [type, returned] : llvm::zip(types, function.front().back().getOperandTypes()))
    if (isa<TensorType>(type) && isa<TensorType>(returned) &&
        getElementTypeOrSelf(type) == getElementTypeOrSelf(returned) &&
        succeeded(verifyCompatibleShape(type, returned)))
      type = returned;
  function.setType(FunctionType::get(function.getContext(), function.getArgumentTypes(), types));
}

/// The names of inputs and outputs were once two lists on the function.
void adoptNames(func::FuncOp function) {
  if (auto names = dyn_cast_or_null<ArrayAttr>(function->removeAttr("input_names")))
    for (auto [index, name] : llvm::enumerate(names))
      if (index < function.getNumArguments())
        function.setArgAttr(index, "onnx.name", name);
  if (auto names = dyn_cast_or_null<ArrayAttr>(function->removeAttr("output_names")))
    for (auto [index, name] : llvm::enumerate(names))
      if (index < function.getNumResults())
        function.setResultAttr(index, "onnx.name", name);
}

/// The entry is the first function.
void adoptEntryPoint(Operation *op, ModuleOp module) {
  auto attributes = dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute());
  auto name = (attributes ? attributes : op->getAttrDictionary()).getAs<SymbolRefAttr>("func");
  op->erase();
  for (func::FuncOp function : module.getOps<func::FuncOp>())
    if (name && function.getNameAttr() == name.getRootReference())
      return function->moveBefore(&module.front());
}

} // namespace

std::pair<StringRef, std::optional<int64_t>> splitOpsetSuffix(StringRef name) {
  auto [stem, suffix] = name.rsplit('V');
  unsigned opset = 0;
  if (stem.empty() || suffix.getAsInteger(10, opset))
    return {name, std::nullopt};
  return {stem, opset};
}

void nameUnnamedNodes(ModuleOp module) {
  for (func::FuncOp function : module.getOps<func::FuncOp>()) {
    int64_t position = 0;
    function.walk<WalkOrder::PreOrder>([&](Operation *op) {
      StringRef name = onnxNameOf(splitOpsetSuffix(op->getName().stripDialect()).first);
      if (auto formula = dyn_cast<kernel::FormulaOp>(op))
        name = formula.getLabelAttr() ? formula.getLabel() : name;
      else if (isStructured(op))
        name = op->getName().stripDialect();
      else if (!isOnnxOp(op) ||
               llvm::is_contained({"Check", "Constant", "Fused", "Index", "NoValue", "Yield"},
                                  name))
        return;
      if (isa<FileLineColLoc>(op->getLoc()) && !op->hasAttr("onnx_node_name"))
        op->setLoc(NameLoc::get(StringAttr::get(op->getContext(), name + "_" + Twine(position)),
                                op->getLoc()));
      ++position;
    });
  }
}

LogicalResult adoptForeignIr(ModuleOp module) {
  SmallVector<Operation *> onnxOps;
  module.walk([&](Operation *op) {
    if (isOnnxOp(op)) {
      onnxOps.push_back(op);
    } else if (isa<func::ReturnOp>(op) && isOnnxOp(op->getParentOp())) {
      // onnx.Return once ended the regions of If and Loop too.
      OpBuilder builder(op);
      builder.create(op->getLoc(), builder.getStringAttr("onnx.Yield"), op->getOperands());
      op->erase();
    }
  });
  if (onnxOps.empty())
    return success();

  for (Operation *op : onnxOps) {
    if (op->getName().stripDialect() == "EntryPoint" && op->use_empty() && !op->getNumRegions())
      adoptEntryPoint(op, module);
    else if (failed(adoptOp(op)))
      return failure();
  }
  for (func::FuncOp function : module.getOps<func::FuncOp>()) {
    adoptNames(function);
    adoptResultTypes(function);
  }
  return success();
}

} // namespace stairwell
