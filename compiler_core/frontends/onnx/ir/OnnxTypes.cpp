#include "compiler_core/frontends/onnx/ir/OnnxTypes.h"

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/support/ir/ElementTypes.h"

#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

#define GET_TYPEDEF_CLASSES
#include "compiler_core/frontends/onnx/ir/OnnxTypes.cpp.inc"

using namespace mlir;

namespace stairwell::onnx {

void OnnxDialect::addOnnxTypes() { addTypes<SeqType, OptType, StringType>(); }

Type elementTypeNumbered(int64_t number, MLIRContext *context) {
  Builder b(context);
  auto unsignedInteger = [&](unsigned width) { return b.getIntegerType(width, false); };
  // clang-format off
  switch (number) {
  case 1: return b.getF32Type();
  case 2: return unsignedInteger(8);
  case 3: return b.getI8Type();
  case 4: return unsignedInteger(16);
  case 5: return b.getI16Type();
  case 6: return b.getI32Type();
  case 7: return b.getI64Type();
  case 8: return StringType::get(context);
  case 9: return b.getI1Type();
  case 10: return b.getF16Type();
  case 11: return b.getF64Type();
  case 12: return unsignedInteger(32);
  case 13: return unsignedInteger(64);
  case 14: return ComplexType::get(b.getF32Type());
  case 15: return ComplexType::get(b.getF64Type());
  case 16: return b.getBF16Type();
  case 17: return Float8E4M3FNType::get(context);
  case 18: return Float8E4M3FNUZType::get(context);
  case 19: return Float8E5M2Type::get(context);
  case 20: return Float8E5M2FNUZType::get(context);
  case 21: return unsignedInteger(4);
  case 22: return b.getI4Type();
  case 23: return Float4E2M1FNType::get(context);
  case 24: return Float8E8M0FNUType::get(context);
  case 25: return unsignedInteger(2);
  case 26: return b.getI2Type();
  default: return {};
  }
  // clang-format on
}

bool isComputable(Type elementType) {
  if (isSmall(elementType))
    return true;
  if (auto integer = dyn_cast<IntegerType>(elementType))
    return llvm::is_contained({1U, 8U, 16U, 32U, 64U}, integer.getWidth());
  return isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(elementType);
}

Type innermostType(Type type) {
  if (auto sequence = dyn_cast<SeqType>(type))
    return innermostType(sequence.getElementType());
  return getElementTypeOrSelf(type);
}

} // namespace stairwell::onnx
