#include "compiler_core/frontends/linalg/linalg_to_kernels/KnownTensors.h"

#include "compiler_core/frontends/linalg/SizeMessages.h"
#include "compiler_core/kernel/ir/FormulaBuilder.h"
#include "compiler_core/kernel/ir/Schedule.h"
#include "compiler_core/kernel/transforms/Packing.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace stairwell {
namespace {

using kernel::Indices;

/// The value of every element, or null.
OpFoldResult uniformValueOf(Value tensor) {
  while (isa_and_present<tensor::CastOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp>(
      tensor.getDefiningOp()))
    tensor = tensor.getDefiningOp()->getOperand(0);
  if (SplatElementsAttr splat; matchPattern(tensor, m_Constant(&splat)))
    return splat.getSplatValue<Attribute>();
  Operation *op = tensor.getDefiningOp();
  if (isa_and_present<tensor::FromElementsOp>(op) && op->getNumOperands() == 1)
    return asScalar(op->getOperand(0));
  auto formula = dyn_cast_if_present<kernel::FormulaOp>(op);
  if (!formula)
    return {};
  Value element = formula.getYielded()[cast<OpResult>(tensor).getResultNumber()];
  OpFoldResult scalar = asScalar(element);
  return isa<Attribute>(scalar) || element.getParentBlock() != &formula.getBody() ? scalar
                                                                                  : OpFoldResult();
}

/// The indices in `to` of an element of `from`, if the shapes differ only in axes of size 1.
std::optional<Indices> acrossUnitAxes(ArrayRef<AffineExpr> indices, ShapedType from,
                                      ShapedType to) {
  Indices kept, moved;
  SmallVector<int64_t> sizes;
  for (auto [index, size] : llvm::zip(indices, from.getShape()))
    if (size != 1) {
      kept.push_back(index);
      sizes.push_back(size);
    }
  if (!llvm::equal(sizes,
                   llvm::make_filter_range(to.getShape(), [](int64_t size) { return size != 1; })))
    return std::nullopt;
  for (const AffineExpr *next = kept.begin(); int64_t size : to.getShape())
    moved.push_back(size == 1 ? getAffineConstantExpr(0, to.getContext()) : *next++);
  return moved;
}

void require(Operation *op, arith::CmpIPredicate predicate, OpFoldResult a, OpFoldResult b) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  Value first = getValueOrCreateConstantIndexOp(builder, op->getLoc(), a);
  Value holds = builder.createOrFold<arith::CmpIOp>(
      predicate, first, getValueOrCreateConstantIndexOp(builder, op->getLoc(), b));
  if (!matchPattern(holds, m_One()))
    cf::AssertOp::create(builder, holds,
                         sizeMessage(op, "the sizes of its operands do not fit each other"));
}

} // namespace

OpFoldResult asScalar(Value value) {
  TypedAttr constant;
  return matchPattern(value, m_Constant(&constant)) ? OpFoldResult(constant) : value;
}

bool Access::isConstant() const { return tensor && matchPattern(tensor, m_Constant()); }

AffineExpr Access::denseIndex() const {
  for (auto [index, size] : llvm::reverse(llvm::zip(place.indices, place.sizes)))
    if (!isOneInteger(size))
      return index;
  return {};
}

int Access::axisOf(unsigned dim) const {
  int axis = std::ssize(place.indices) - 1;
  while (axis >= 0 && !place.indices[axis].isFunctionOfDim(dim))
    --axis;
  return axis;
}

OpFoldResult KnownTensors::findSize(Value tensor, int64_t axis) {
  auto type = cast<ShapedType>(tensor.getType());
  if (!type.isDynamicDim(axis))
    return getAsIndexOpFoldResult(type.getContext(), type.getDimSize(axis));
  Operation *op = tensor.getDefiningOp();
  if (auto formula = dyn_cast_if_present<kernel::FormulaOp>(op))
    return kernel::sizesOf(formula, cast<OpResult>(tensor).getResultNumber())[axis];
  if (auto empty = dyn_cast_if_present<tensor::EmptyOp>(op))
    return size(empty.getDynamicSize(axis));
  if (isa_and_present<tensor::CastOp>(op) && isa<RankedTensorType>(op->getOperand(0).getType()))
    return findSize(op->getOperand(0), axis);
  Value &known = asked[{tensor, axis}];
  if (!known) {
    OpBuilder builder(type.getContext());
    builder.setInsertionPointAfterValue(tensor);
    known = tensor::DimOp::create(builder, tensor.getLoc(), tensor, axis);
  }
  return known;
}

OpFoldResult KnownTensors::size(OpFoldResult given) {
  if (std::optional<int64_t> constant = getConstantIntValue(given))
    return getAsIndexOpFoldResult(given.getContext(), *constant);
  auto dim = cast<Value>(given).getDefiningOp<tensor::DimOp>();
  auto type = dim ? dyn_cast<RankedTensorType>(dim.getSource().getType()) : nullptr;
  if (int64_t axis = type ? dim.getConstantIndex().value_or(-1) : -1;
      axis >= 0 && axis < type.getRank())
    given = findSize(dim.getSource(), axis);
  while (isa<Value>(given) && equals.contains(cast<Value>(given)))
    given = equals.at(cast<Value>(given));
  return given;
}

kernel::Extents KnownTensors::sizesOf(Value tensor) {
  auto type = dyn_cast<ShapedType>(tensor.getType());
  return llvm::map_to_vector<4>(llvm::seq(type ? type.getRank() : 0),
                                [&](int64_t axis) { return size(findSize(tensor, axis)); });
}

OpFoldResult KnownTensors::requireEqual(OpFoldResult a, OpFoldResult b, Operation *op) {
  a = size(a);
  b = size(b);
  if (isEqualConstantIntOrValue(a, b))
    return a;
  require(op, arith::CmpIPredicate::eq, a, b);
  if (isa<Attribute>(b))
    std::swap(a, b);
  // Elsewhere, later code could be reached without this check.
  if (isa<Value>(b) && op->getBlock()->isEntryBlock() &&
      isa<FunctionOpInterface>(op->getParentOp()) && op->getParentRegion()->hasOneBlock())
    equals[cast<Value>(b)] = a;
  return a;
}

void KnownTensors::requireNotNegative(AffineExpr expression, const kernel::Symbols &symbols,
                                      Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  require(op, arith::CmpIPredicate::sge, kernel::computeSize(builder, expression, symbols),
          builder.getIndexAttr(0));
}

Access KnownTensors::locate(Value tensor, Indices indices, kernel::Symbols &symbols) {
  if (!isa<TensorType>(tensor.getType()))
    return {.scalar = asScalar(tensor)};
  if (OpFoldResult scalar = uniformValueOf(tensor))
    return {.scalar = scalar};
  Operation *op = tensor.getDefiningOp();
  auto type = cast<ShapedType>(tensor.getType());
  if (isa_and_present<tensor::CastOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp>(op)) {
    auto source = dyn_cast<RankedTensorType>(op->getOperand(0).getType());
    bool isSame =
        source && isa<tensor::CastOp>(op) && tensor::preservesStaticInformation(type, source);
    if (std::optional<Indices> moved = isSame   ? indices
                                       : source ? acrossUnitAxes(indices, type, source)
                                                : std::nullopt)
      return locate(op->getOperand(0), *moved, symbols);
  }
  auto movement = dyn_cast_if_present<kernel::FormulaOp>(op);
  if (kernel::ReadOp read = movement ? kernel::onlyReadOf(movement) : nullptr) {
    kernel::Formula formula(movement);
    Indices dims(movement.getNumDims(), getAffineConstantExpr(0, type.getContext()));
    bool isPlain = true;
    for (auto [written, index] : llvm::zip(formula.resultPlace().indices, indices))
      if (std::optional<unsigned> dim = kernel::plainDim(written))
        dims[*dim] = index;
      else
        isPlain &= written == 0;
    auto theirs = llvm::map_to_vector(formula.symbols.values(),
                                      [&](Value symbol) { return symbols.of(symbol); });
    Indices from = llvm::map_to_vector<4>(formula.placeOf(read).indices, [&](AffineExpr index) {
      return index.replaceDimsAndSymbols(dims, theirs);
    });
    if (isPlain)
      return {read.getTensor(), {from, formula.placeOf(read).sizes}};
  }
  return {tensor, {indices, sizesOf(tensor)}};
}

} // namespace stairwell
