#include "compiler_core/frontends/stablehlo/Attributes.h"

#include "mlir/IR/BuiltinAttributes.h"

using namespace mlir;

namespace stairwell::stablehlo {

SmallVector<int64_t> numbersOf(Operation *op, StringRef name) {
  if (auto array = op->getAttrOfType<DenseI64ArrayAttr>(name))
    return to_vector(array.asArrayRef());
  if (auto tensor = op->getAttrOfType<DenseIntElementsAttr>(name))
    return llvm::map_to_vector(tensor, [](const APInt &number) { return number.getSExtValue(); });
  if (auto number = op->getAttrOfType<IntegerAttr>(name))
    return {number.getValue().getSExtValue()};
  return {};
}

StringRef textOf(Operation *op, StringRef name) {
  auto opaque = op->getAttrOfType<OpaqueAttr>(name);
  return opaque ? opaque.getAttrData() : "";
}

SmallVector<int64_t> numbersIn(StringRef text, StringRef field) {
  StringRef rest = text.split(field).second.ltrim(" =[");
  SmallVector<int64_t> numbers;
  for (int64_t number = 0; !rest.consumeInteger(10, number); rest = rest.ltrim(", "))
    numbers.push_back(number);
  return numbers;
}

} // namespace stairwell::stablehlo
