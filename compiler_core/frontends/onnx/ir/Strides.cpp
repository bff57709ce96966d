#include "compiler_core/frontends/onnx/ir/Geometry.h"
#include "compiler_core/frontends/onnx/ir/MovementOps.h"

using namespace mlir;

namespace stairwell::onnx {

Strides Strides::rowMajor(ArrayRef<int64_t> extents) {
  Strides strides{0, SmallVector<int64_t>(extents.size(), 1)};
  for (size_t axis = extents.size(); axis-- > 1;)
    strides.steps[axis - 1] = strides.steps[axis] * extents[axis];
  return strides;
}

Strides Strides::broadcast(ArrayRef<int64_t> extents, size_t resultRank) {
  Strides strides = rowMajor(extents);
  for (auto [step, extent] : llvm::zip(strides.steps, extents))
    step = extent == 1 ? 0 : step;
  strides.steps.insert(strides.steps.begin(), resultRank - extents.size(), 0);
  return strides;
}

std::optional<Strides> Strides::of(Operation *op, Shapes &shapes) {
  std::optional<SmallVector<int64_t>> extents = constantsOf(shapes.shapeOf(op->getOperand(0)));
  ArrayRef<Size> result = shapes.shapeOf(op->getResult(0));
  if (!extents || !constantsOf(result))
    return std::nullopt;
  if (isa<ExpandOp>(op))
    return broadcast(*extents, result.size());
  Strides whole = rowMajor(*extents), strides;
  if (isa<TransposeOp>(op)) {
    for (int64_t axis : permutationOf(op, extents->size()))
      strides.steps.push_back(whole.steps[axis]);
    return strides;
  }
  for (auto [axis, step] : llvm::zip(sliceOf(op, shapes), whole.steps)) {
    if (!axis.start.constant() || !axis.step.constant())
      return std::nullopt;
    strides.first += axis.count == 0 ? 0 : *axis.start.constant() * step;
    strides.steps.push_back(axis.count.constant() > 1 ? *axis.step.constant() * step : 0);
  }
  return strides;
}

int64_t Strides::locate(int64_t position, ArrayRef<int64_t> extents) const {
  int64_t source = first;
  for (size_t axis = extents.size(); axis-- > 0; position /= extents[axis])
    source += position % extents[axis] * steps[axis];
  return source;
}

} // namespace stairwell::onnx
