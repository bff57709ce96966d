#include "compiler_core/frontends/linalg/Signless.h"

#include "compiler_core/loops/ir/KrnlDialect.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace stairwell {
namespace {

Type signless(Type type) {
  auto integer = dyn_cast<IntegerType>(getElementTypeOrSelf(type));
  if (!integer || integer.isSignless())
    return type;
  Type plain = IntegerType::get(type.getContext(), integer.getWidth());
  return isa<ShapedType>(type) ? cast<ShapedType>(type).clone(plain) : plain;
}

} // namespace

void markUnsigned(func::FuncOp function) {
  auto mark = UnitAttr::get(function.getContext());
  for (auto [position, type] : llvm::enumerate(function.getArgumentTypes()))
    if (getElementTypeOrSelf(type).isUnsignedInteger())
      function.setArgAttr(position, krnl::unsignedAttrName, mark);
  for (auto [position, type] : llvm::enumerate(function.getResultTypes()))
    if (getElementTypeOrSelf(type).isUnsignedInteger())
      function.setResultAttr(position, krnl::unsignedAttrName, mark);
}

ElementsAttr withoutSign(ElementsAttr constant) {
  auto type = cast<ShapedType>(signless(constant.getType()));
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(constant))
    return DenseResourceElementsAttr::get(type, resource.getRawHandle());
  auto dense = dyn_cast<DenseElementsAttr>(constant);
  return dense && type != constant.getType() ? dense.bitcast(type.getElementType()) : constant;
}

void makeSignless(ModuleOp module) {
  module->walk([](Operation *op) {
    for (Value result : op->getResults())
      result.setType(signless(result.getType()));
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (Value argument : block.getArguments())
          argument.setType(signless(argument.getType()));
    if (auto function = dyn_cast<func::FuncOp>(op))
      function.setType(FunctionType::get(op->getContext(),
                                         llvm::map_to_vector(function.getArgumentTypes(), signless),
                                         llvm::map_to_vector(function.getResultTypes(), signless)));
    if (auto constant = dyn_cast<arith::ConstantOp>(op);
        constant && isa<ElementsAttr>(constant.getValue()))
      constant.setValueAttr(withoutSign(cast<ElementsAttr>(constant.getValue())));
  });
  module->walk([](UnrealizedConversionCastOp cast) {
    if (cast.getOperandTypes() == cast.getResultTypes()) {
      cast.replaceAllUsesWith(cast.getInputs());
      cast.erase();
    }
  });
}

} // namespace stairwell
