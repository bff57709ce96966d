#include "compiler_core/kernel/schedule/StridedConstant.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace stairwell::kernel {

static constexpr StringLiteral valueName = "value";

std::optional<StridedConstant> StridedConstant::of(ReadOp read, const Product &product,
                                                   const Formula &formula) {
  Operation *holder = read.getTensor().getDefiningOp();
  auto value = holder && holder->getNumOperands() == 0 && holder->getNumResults() == 1
                   ? holder->getAttrOfType<ElementsAttr>(valueName)
                   : nullptr;
  if (!value || value.getType() != holder->getResult(0).getType() || value.empty() ||
      (!value.isSplat() && !ConstantBytes(value)))
    return std::nullopt;

  ArrayRef<int64_t> sizes = value.getShapedType().getShape();
  const Indices &indices = formula.placeOf(read).indices;
  for (auto [index, size] : llvm::zip(indices, sizes))
    if (formula.boundOf(index, /*isUpper=*/false) != 0 ||
        formula.boundOf(index, /*isUpper=*/true).value_or(size) >= size)
      return std::nullopt;
  AffineExpr position = linearize(value.getContext(), indices, computeStrides(sizes));

  Dims dims = product.batch;
  dims.append(product.depthOf(read, formula));
  dims.push_back(product.column);
  StridedConstant constant{.value = value, .holder = holder};
  for (unsigned dim : dims) {
    std::optional<int64_t> stride = strideOf(position, dim);
    if (!stride || *stride < 0 || formula.pointsOf(dim) < 1)
      return std::nullopt;
    constant.shape.push_back(formula.pointsOf(dim));
    constant.strides.push_back(*stride);
  }
  return constant;
}

SmallVector<int64_t> StridedConstant::offsets(size_t begin, size_t end) const {
  SmallVector<int64_t> all{0};
  for (size_t axis = begin; axis < end; ++axis) {
    SmallVector<int64_t> longer;
    for (int64_t offset : all)
      for (int64_t index = 0; index < shape[axis]; ++index)
        longer.push_back(offset + index * strides[axis]);
    all = std::move(longer);
  }
  return all;
}

Value StridedConstant::derive(ImplicitLocOpBuilder &builder, ArrayRef<int64_t> newShape,
                              StringRef suffix,
                              function_ref<void(MutableArrayRef<char>)> fill) const {
  auto type = RankedTensorType::get(newShape, value.getElementType());
  Operation *derived = holder->clone();
  derived->setLoc(builder.getLoc());
  derived->setAttr(valueName, makeConstant(type, (constantName(value) + suffix).str(), fill));
  derived->getResult(0).setType(type);
  return builder.insert(derived)->getResult(0);
}

} // namespace stairwell::kernel
