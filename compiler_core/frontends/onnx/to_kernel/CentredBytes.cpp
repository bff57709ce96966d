#include "compiler_core/frontends/onnx/to_kernel/CentredBytes.h"

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/OpName.h"
#include "compiler_core/support/ir/Weights.h"

using namespace mlir;

namespace stairwell::onnx {

namespace {

/// Null unless `value` is made by the op `name`.
Value operandOf(Value value, OpName name, unsigned position) {
  Operation *op = value.getDefiningOp();
  return op && op->getName().getStringRef() == name.withDialect() ? op->getOperand(position)
                                                                  : nullptr;
}

bool fitsIn(Value wide, Type byte, Shapes &shapes) {
  if (Value source = operandOf(wide, "Cast", 0))
    return shapes.elementTypeOf(source) == byte;
  ElementsAttr constant = constantOf(wide);
  if (!constant)
    return false;
  ConstantBytes values(constant);
  return values && llvm::all_of(values.as<int32_t>(), [&](int32_t value) {
           return byte.isUnsignedInteger() ? llvm::isUInt<8>(value) : llvm::isInt<8>(value);
         });
}

} // namespace

std::optional<CentredBytes> CentredBytes::match(Value tensor, Shapes &shapes) {
  Value zeroPoint = operandOf(tensor, "Sub", 1);
  Value bytes = operandOf(zeroPoint ? operandOf(tensor, "Sub", 0) : tensor, "Cast", 0);
  if (!bytes || !shapes.elementTypeOf(tensor).isSignlessInteger(32) ||
      !shapes.elementTypeOf(bytes).isInteger(8) ||
      shapes.shapeOf(bytes) != shapes.shapeOf(tensor) ||
      (zeroPoint && !fitsIn(zeroPoint, shapes.elementTypeOf(bytes), shapes)))
    return std::nullopt;
  return CentredBytes{bytes, zeroPoint};
}

} // namespace stairwell::onnx
