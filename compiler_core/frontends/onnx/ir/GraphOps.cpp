#include "compiler_core/frontends/onnx/ir/GraphOps.h"

#include "compiler_core/frontends/onnx/ir/Shapes.h"
#include "compiler_core/support/ir/Weights.h"

using namespace mlir;

namespace stairwell::onnx {

ElementsAttr constantOf(Value value) {
  auto constant = value ? value.getDefiningOp<ConstantOp>() : nullptr;
  return constant ? constant.getValue() : nullptr;
}

LogicalResult ConstantOp::inferShapes(Shapes &shapes) {
  ShapedType type = getValue().getShapedType();
  Type element = type.getElementType();
  (void)shapes.set(getOutput(), Shape(type.getShape().begin(), type.getShape().end()), element);
  if (!element.isSignlessInteger() || type.getNumElements() > Shapes::largestContents)
    return success();
  ConstantBytes bytes(getValue());
  auto note = [&](auto elements) {
    shapes.setContents(getOutput(), Shape(elements.begin(), elements.end()));
  };
  if (bytes && element.isInteger(64))
    note(bytes.as<int64_t>());
  else if (bytes && element.isInteger(32))
    note(bytes.as<int32_t>());
  else if (bytes && element.isInteger(1))
    note(bytes.as<int8_t>());
  return success();
}

ParseResult ConstantOp::parse(OpAsmParser &parser, OperationState &state) {
  if (parser.parseOptionalAttrDict(state.attributes))
    return failure();
  if (state.attributes.get("value"))
    return parser.parseColonType(state.types.emplace_back());
  ElementsAttr value;
  if (parser.parseAttribute(value, "value", state.attributes))
    return failure();
  state.addTypes(value.getType());
  return success();
}

void ConstantOp::print(OpAsmPrinter &printer) {
  if (getValue().getType() == getOutput().getType()) {
    printer.printOptionalAttrDict((*this)->getAttrs(), {"value"});
    printer << ' ' << getValue();
    return;
  }
  printer.printOptionalAttrDict((*this)->getAttrs());
  printer << " : " << getOutput().getType();
}

void addGraphOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/onnx/ir/GraphOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/GraphOps.cpp.inc"
