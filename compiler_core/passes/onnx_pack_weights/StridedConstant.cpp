#include "compiler_core/passes/onnx_pack_weights/StridedConstant.h"

#include "compiler_core/dialects/onnx/Geometry.h"
#include "compiler_core/dialects/onnx/MovementOps.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {

std::optional<StridedConstant> StridedConstant::of(Value tensor) {
  if (ElementsAttr value = constantOf(tensor)) {
    ArrayRef<int64_t> shape = value.getShapedType().getShape();
    if (value.empty() || (!value.isSplat() && !ConstantBytes(value)))
      return std::nullopt;
    return StridedConstant{value, SmallVector<int64_t>(shape), computeStrides(shape)};
  }
  auto transpose = tensor.getDefiningOp<TransposeOp>();
  std::optional<StridedConstant> source = transpose ? of(transpose.getData()) : std::nullopt;
  if (source) {
    SmallVector<int64_t> order = permutationOf(transpose, source->shape.size());
    applyPermutationToVector(source->shape, order);
    applyPermutationToVector(source->strides, order);
  }
  return source;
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

Value StridedConstant::derive(GraphBuilder &graph, ArrayRef<int64_t> newShape, StringRef suffix,
                              function_ref<void(MutableArrayRef<char>)> fill) const {
  return graph.constant(makeConstant(RankedTensorType::get(newShape, value.getElementType()),
                                     (constantName(value) + suffix).str(), fill));
}

} // namespace stairwell
