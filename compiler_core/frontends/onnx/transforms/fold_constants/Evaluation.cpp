#include "compiler_core/frontends/onnx/transforms/fold_constants/Evaluation.h"

#include "compiler_core/frontends/onnx/ir/GeneratorOps.h"
#include "compiler_core/frontends/onnx/ir/MovementOps.h"
#include "compiler_core/frontends/onnx/ir/OpName.h"
#include "compiler_core/frontends/onnx/ir/ReductionOps.h"
#include "compiler_core/frontends/onnx/ir/WordOps.h"
#include "compiler_core/frontends/onnx/transforms/fold_constants/ScalarEvaluator.h"
#include "compiler_core/frontends/onnx/transforms/fold_constants/StridedReader.h"

#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cstring>
#include <numeric>

using namespace mlir;

namespace stairwell {
namespace {

using onnx::constantOf;
using onnx::Strides;

/// Short enough for all the columns of a formula to stay in the cache.
constexpr int64_t longestColumn = 1024;

ShapedType resultType(Operation *op) { return cast<ShapedType>(op->getResult(0).getType()); }

/// Named after the largest weight that it comes from.
ElementsAttr makeResult(Operation *op, function_ref<void(char *)> fill) {
  StringRef name = "constant";
  int64_t largest = 0;
  for (Value operand : op->getOperands()) {
    ElementsAttr constant = constantOf(operand);
    if (constant && constant.getNumElements() > largest) {
      largest = constant.getNumElements();
      name = constantName(constant);
    }
  }
  return makeConstant(resultType(op), name, [&](MutableArrayRef<char> bytes) {
    if (!bytes.empty())
      fill(bytes.data());
  });
}

Column wholeColumn(Value tensor) {
  ElementsAttr constant = constantOf(tensor);
  Column column(constant.getElementType(), constant.getNumElements());
  column.load(ConstantBytes(constant).as().data());
  return column;
}

int64_t countOf(ArrayRef<int64_t> extents) { return ShapedType::getNumElements(extents); }

ElementsAttr evaluateView(Operation *op) {
  ElementsAttr source = constantOf(op->getOperand(0));
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(source))
    return DenseResourceElementsAttr::get(resultType(op), resource.getRawHandle());
  return cast<DenseElementsAttr>(source).reshape(resultType(op));
}

ElementsAttr evaluateSameBytes(Operation *op) {
  ElementsAttr source = constantOf(op->getOperand(0));
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(source))
    return DenseResourceElementsAttr::get(resultType(op), resource.getRawHandle());
  return makeResult(op, [&](char *bytes) { llvm::copy(ConstantBytes(source).as(), bytes); });
}

ElementsAttr evaluateStrided(Operation *op, onnx::Shapes &shapes) {
  ElementsAttr source = constantOf(op->getOperand(0));
  if (auto splat = dyn_cast<SplatElementsAttr>(source);
      splat && resultType(op).getNumElements() > 0)
    return splat.resizeSplat(resultType(op));
  std::optional<Strides> strides = Strides::of(op, shapes);
  if (!strides)
    return {};
  return makeResult(op, [&](char *bytes) {
    StridedReader(source, *strides, resultType(op).getShape()).readAll(bytes);
  });
}

ElementsAttr evaluateElementwise(Operation *op) {
  ShapedType type = resultType(op);
  int64_t count = type.getNumElements(), length = std::min(count, longestColumn);
  ScalarEvaluator evaluator(op, length);
  if (!evaluator)
    return {};
  return makeResult(op, [&](char *bytes) {
    SmallVector<std::pair<Column *, std::unique_ptr<StridedReader>>> operands;
    for (auto [index, operand] : llvm::enumerate(op->getOperands()))
      if (ElementsAttr constant = constantOf(operand))
        operands.emplace_back(
            &evaluator.operand(index),
            std::make_unique<StridedReader>(
                constant, Strides::broadcast(constant.getShapedType().getShape(), type.getRank()),
                type.getShape()));
    std::vector<char> staging(length * sizeof(int64_t));
    for (int64_t next = 0; next < count; next += length) {
      // The last run overlaps the one before, so that all have one length.
      int64_t begin = std::min(next, count - length);
      for (auto &[column, reader] : operands) {
        reader->read(begin, length, staging.data());
        column->load(staging.data());
      }
      evaluator.run().store(bytes + begin * elementBytes(type.getElementType()));
    }
  });
}

ElementsAttr evaluateConcat(onnx::ConcatOp op) {
  ShapedType type = resultType(op);
  return makeResult(op, [&](char *bytes) {
    int64_t rows =
        countOf(type.getShape().take_front(onnx::fromFront(op.getAxis(), type.getRank())));
    int64_t rowBytes = type.getNumElements() / rows * elementBytes(type.getElementType());
    for (Value input : op.getInputs()) {
      ConstantBytes source(constantOf(input));
      int64_t length = source.as().size() / rows;
      for (int64_t row = 0; row < rows; ++row)
        llvm::copy(source.as().slice(row * length, length), bytes + row * rowBytes);
      bytes += length;
    }
  });
}

ElementsAttr evaluateGather(onnx::GatherOp op) {
  ElementsAttr data = constantOf(op.getData());
  ArrayRef<int64_t> extents = data.getShapedType().getShape();
  unsigned axis = onnx::fromFront(op.getAxis(), extents.size());
  int64_t size = extents[axis];
  std::vector<int64_t> indices = wholeColumn(op.getIndices()).integers;
  if (llvm::any_of(indices, [&](int64_t index) { return index < -size || index >= size; }))
    return {};
  return makeResult(op, [&](char *bytes) {
    ConstantBytes source(data);
    int64_t length = countOf(extents.drop_front(axis + 1)) * elementBytes(data.getElementType());
    for (ArrayRef<char> row = source.as(); !row.empty(); row = row.drop_front(size * length))
      for (int64_t index : indices)
        bytes = llvm::copy(row.slice((index < 0 ? index + size : index) * length, length), bytes);
  });
}

ElementsAttr evaluateConstantOfShape(onnx::ConstantOfShapeOp op) {
  if (resultType(op).getNumElements() == 0)
    return makeResult(op, {});
  if (!op.getValueAttr())
    return DenseElementsAttr::get(resultType(op), 0.0f);
  return cast<DenseElementsAttr>(op.getValueAttr()).resizeSplat(resultType(op));
}

ElementsAttr evaluateRange(onnx::RangeOp op) {
  Column start = wholeColumn(op.getStart()), delta = wholeColumn(op.getDelta());
  Column range(start.type, resultType(op).getNumElements());
  for (auto [index, real] : llvm::enumerate(range.reals))
    real = start.reals.front() + delta.reals.front() * double(index);
  for (auto [index, integer] : llvm::enumerate(range.integers))
    integer = start.integers.front() + delta.integers.front() * uint64_t(index);
  return makeResult(op, [&](char *bytes) { range.store(bytes); });
}

/// Weight normalisation leaves these on weights.
ElementsAttr evaluateSum(Operation *op, onnx::Shapes &shapes) {
  ElementsAttr data = constantOf(op->getOperand(0));
  if (!isa<FloatType>(data.getElementType()) || data.empty())
    return {};
  ArrayRef<int64_t> extents = data.getShapedType().getShape();
  SmallVector<bool> reduced = onnx::reducedAxes(op, shapes);
  Strides whole = Strides::rowMajor(extents), reducedLast;
  SmallVector<int64_t> order;
  for (bool wanted : {false, true}) {
    for (size_t axis = 0; axis < extents.size(); ++axis) {
      if (reduced[axis] != wanted)
        continue;
      order.push_back(extents[axis]);
      reducedLast.steps.push_back(whole.steps[axis]);
    }
  }
  StridedReader reader(data, reducedLast, order);
  Column totals(data.getElementType(), resultType(op).getNumElements());
  int64_t length = data.getNumElements() / totals.reals.size();
  Column terms(totals.type, length);
  std::vector<char> staging(length * elementBytes(totals.type));
  for (auto [index, total] : llvm::enumerate(totals.reals)) {
    reader.read(index * length, length, staging.data());
    terms.load(staging.data());
    total = std::reduce(terms.reals.begin(), terms.reals.end()) /
            (isa<onnx::ReduceMeanOp>(op) ? length : 1);
  }
  return makeResult(op, [&](char *bytes) { totals.store(bytes); });
}

} // namespace

ElementsAttr evaluate(Operation *op, onnx::Shapes &shapes) {
  if (op->hasTrait<TensorView>())
    return evaluateView(op);
  if (op->getName().getStringRef() == onnx::OpName("BitCast").withDialect() &&
      !resultType(op).getElementType().isInteger(1))
    return evaluateSameBytes(op);
  if (op->hasTrait<onnx::Elementwise>())
    return evaluateElementwise(op);
  return TypeSwitch<Operation *, ElementsAttr>(op)
      .Case<onnx::ExpandOp, onnx::SliceOp, onnx::TransposeOp>(
          [&](auto) { return evaluateStrided(op, shapes); })
      .Case<onnx::ReduceMeanOp, onnx::ReduceSumOp>([&](auto) { return evaluateSum(op, shapes); })
      .Case<onnx::ConcatOp>(evaluateConcat)
      .Case<onnx::ConstantOfShapeOp>(evaluateConstantOfShape)
      .Case<onnx::GatherOp>(evaluateGather)
      .Case<onnx::RangeOp>(evaluateRange)
      .Case<onnx::WordsOp>(evaluateSameBytes)
      .Default(ElementsAttr());
}

} // namespace stairwell
