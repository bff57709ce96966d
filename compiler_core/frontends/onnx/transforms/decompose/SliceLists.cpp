#include "compiler_core/frontends/onnx/transforms/decompose/SliceLists.h"

#include "compiler_core/frontends/onnx/composites/Expansion.h"

using namespace mlir;

namespace stairwell {

bool fixListLengths(onnx::SliceOp slice, onnx::Shapes &shapes) {
  onnx::Expansion e(shapes, slice);
  onnx::Expr starts = e.input(1), axes = e.input(3);
  auto varies = [&](unsigned operand) { return e.input(operand).count().dependsOnData(); };
  Size length = axes ? axes.count() : e.input(0).rank();
  if (!shapes.knowsOperands(slice) || !length.constant() || !(varies(1) || varies(2) || varies(4)))
    return false;

  Size given = axes ? length : starts.count();
  // The axes that are left out are taken whole.
  for (auto [operand, whole] : {std::pair<unsigned, int64_t>{1, 0}, {2, INT64_MAX}, {4, 1}}) {
    onnx::Expr list = e.input(operand);
    if (!list)
      continue;
    Size fits = both(isEqual(list.count(), given), isLessEqual(given, length));
    e.requireEach(e.integer(fits) > 0, "its lists differ in length, or are longer than the rank");
    onnx::Expr padded = list.cast(e.i64).concat(e.integer(whole).expand(length), 0);
    slice->setOperand(operand, padded.slice(0, 0, length).reshape(length));
  }
  return true;
}

} // namespace stairwell
