#include "compiler_core/frontends/onnx/ir/WordOps.h"

#include "compiler_core/frontends/onnx/ir/Shapes.h"

using namespace mlir;

namespace stairwell::onnx {

LogicalResult WordsOp::inferShapes(Shapes &shapes) {
  Type narrow = shapes.elementTypeOf(getX());
  Shape shape(shapes.shapeOf(getX()));
  int64_t perWord = narrow.isInteger(8) ? 4 : narrow.isInteger(16) ? 2 : 0;
  if (perWord == 0 || shape.empty() || !shape.back().constant() ||
      shape.back().extent() % perWord != 0)
    return shapes.fail() << "needs integers of 8 or 16 bits, whose last axis is whole words";
  shape.back() = shape.back().extent() / perWord;
  return shapes.set(getOutput(), shape, IntegerType::get(getContext(), 32));
}

LogicalResult BlockMatMulOp::inferShapes(Shapes &shapes) {
  if (!llvm::is_contained({2, 4, 8}, getBits()) ||
      !llvm::is_contained({"unsigned", "signed", "centred"}, getEncoding()))
    return shapes.fail() << "needs codes of 2, 4 or 8 bits that are unsigned, signed or centred";
  Shape shape(shapes.shapeOf(getA()));
  ArrayRef<Size> codes = shapes.shapeOf(getCodes());
  if (shape.empty() || !shapes.elementTypeOf(getA()).isF32() || codes.size() != 3 ||
      !constantsOf(codes) || !shapes.elementTypeOf(getCodes()).isSignlessInteger(32))
    return shapes.fail() << "needs rows of f32, and codes of i32 with three static sizes";
  for (Value parameter : getOperands().drop_front(2))
    if (!isAbsent(parameter) && shapes.shapeOf(parameter) != codes.drop_back())
      return shapes.fail() << "needs a scale and a zero for each block of each column";
  shapes.requireEqual(shape.back(), codes[1] * codes[2] * (32 / getBits()),
                      "the depths of the rows and of the weights");
  shape.back() = codes.front();
  return shapes.set(getOutput(), shape);
}

LogicalResult NibbleMatMulOp::inferShapes(Shapes &shapes) {
  ArrayRef<Size> rows = shapes.shapeOf(getA()), codes = shapes.shapeOf(getCodes());
  if (rows.size() < 2 || codes.size() != 4 || !constantsOf(codes) || rows.end()[-2] != codes[1] ||
      rows.back() != codes[2] * 2 || !shapes.elementTypeOf(getA()).isSignlessInteger(32) ||
      !shapes.elementTypeOf(getCodes()).isSignlessInteger(32))
    return shapes.fail() << "needs rows and codes of i32, with the same static blocks";
  Shape shape(rows);
  shape.back() = 1;
  for (Value parameter : {getAScales(), getASums()})
    if (shapes.shapeOf(parameter) != ArrayRef(shape) || !shapes.elementTypeOf(parameter).isF32())
      return shapes.fail() << "needs a scale and a sum of f32 for each block of each row";
  for (Value parameter : getOperands().take_back(2))
    if (!isAbsent(parameter) &&
        shapes.shapeOf(parameter) != ArrayRef<Size>{codes[0], codes[1], codes[3]})
      return shapes.fail() << "needs a scale and a zero for each block of each column";
  shape.pop_back();
  shape.back() = codes[0] * codes[3];
  return shapes.set(getOutput(), shape, Float32Type::get(getContext()));
}

void addWordOps(Dialect &dialect) {
  addOps<
#define GET_OP_LIST
#include "compiler_core/frontends/onnx/ir/WordOps.cpp.inc"
      >(dialect);
}

} // namespace stairwell::onnx

#define GET_OP_CLASSES
#include "compiler_core/frontends/onnx/ir/WordOps.cpp.inc"
