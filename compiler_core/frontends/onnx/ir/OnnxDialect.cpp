#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"

#include "compiler_core/frontends/onnx/ir/GeneratorOps.h"
#include "compiler_core/kernel/ir/KernelOps.h"
#include "compiler_core/support/ir/NodeNames.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

#include "compiler_core/frontends/onnx/ir/OnnxDialect.cpp.inc"
#include "compiler_core/frontends/onnx/ir/OnnxInterfaces.cpp.inc"

namespace stairwell::onnx {

void addActivationOps(Dialect &dialect);
void addBinaryOps(Dialect &dialect);
void addControlOps(Dialect &dialect);
void addFourierOps(Dialect &dialect);
void addGeneratorOps(Dialect &dialect);
void addGraphOps(Dialect &dialect);
void addIndexOps(Dialect &dialect);
void addLayerOps(Dialect &dialect);
void addMicrosoftOps(Dialect &dialect);
void addMovementOps(Dialect &dialect);
void addQuantizedOps(Dialect &dialect);
void addReductionOps(Dialect &dialect);
void addSamplingOps(Dialect &dialect);
void addSequenceOps(Dialect &dialect);
void addTensorOps(Dialect &dialect);
void addChannelsLastOps(Dialect &dialect);
void addWordOps(Dialect &dialect);
void addUnaryOps(Dialect &dialect);
void addViewOps(Dialect &dialect);
void addWindowOps(Dialect &dialect);

void OnnxDialect::initialize() {
  allowUnknownOperations();
  addOnnxTypes();
  addActivationOps(*this);
  addBinaryOps(*this);
  addControlOps(*this);
  addFourierOps(*this);
  addGeneratorOps(*this);
  addGraphOps(*this);
  addIndexOps(*this);
  addLayerOps(*this);
  addMicrosoftOps(*this);
  addMovementOps(*this);
  addQuantizedOps(*this);
  addReductionOps(*this);
  addSamplingOps(*this);
  addSequenceOps(*this);
  addTensorOps(*this);
  addChannelsLastOps(*this);
  addWordOps(*this);
  addUnaryOps(*this);
  addViewOps(*this);
  addWindowOps(*this);
}

std::optional<Signature> signatureOf(OperationName name) {
  const ShapeRule::Concept *rule = name.getInterface<ShapeRule>();
  return rule ? std::optional(rule->signature()) : std::nullopt;
}

SmallVector<int64_t> integersAttribute(Operation *op, StringRef name, size_t count,
                                       int64_t fallback) {
  auto array = op->getAttrOfType<ArrayAttr>(name);
  if (!array || array.empty() || !isa<IntegerAttr>(array[0]))
    return SmallVector<int64_t>(count, fallback);
  SmallVector<int64_t> integers;
  for (APInt integer : array.getAsValueRange<IntegerAttr>())
    integers.push_back(integer.getSExtValue());
  return integers;
}

std::string describeNode(Operation *op) {
  StringRef kind = op->getName().stripDialect();
  if (auto check = dyn_cast<CheckOp>(op))
    kind = check.getNode();
  else if (auto formula = dyn_cast<kernel::FormulaOp>(op))
    kind = formula.getLabel();
  SmallVector<StringRef> names = nodeNames(op->getLoc());
  std::string node = "node" + (names.empty() ? "" : " '" + llvm::join(names, "', '") + "'");
  // A Require is a check on behalf of a node of another kind.
  return kind == "Require" && !names.empty() ? node : kind.str() + " " + node;
}

InFlightDiagnostic emitNodeError(Operation *op) {
  return emitError(op->getLoc()) << describeNode(op) << ": ";
}

void fillState(OperationState &state, TypeRange types, ValueRange operands,
               ArrayRef<NamedAttribute> attributes) {
  state.addTypes(types);
  state.addOperands(operands);
  state.addAttributes(attributes);
  if (state.name.hasTrait<OpTrait::OneRegion>())
    state.addRegion();
}

} // namespace stairwell::onnx
