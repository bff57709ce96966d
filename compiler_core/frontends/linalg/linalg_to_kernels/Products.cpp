// A contraction or a convolution is told by its indexing maps: the sum of the products of two
// operands, of which one has a loop of its own to be the columns.

#include "compiler_core/frontends/linalg/linalg_to_kernels/StructuredOp.h"
#include "compiler_core/kernel/ir/Schedule.h"
#include "compiler_core/support/ir/ElementTypes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace stairwell {
namespace {

using kernel::Dims;
using kernel::Indices;

/// A shorter depth is read well enough across the rows.
constexpr int64_t shortestDenseDepth = 16;

/// The constant of halves that a formula only widens, as a read of it in that formula's terms.
Access behindWidening(const Access &access) {
  auto op = access.tensor.getDefiningOp<kernel::FormulaOp>();
  auto widening = op && op.getNumResults() == 1
                      ? op.getYielded().front().getDefiningOp<arith::ExtFOp>()
                      : nullptr;
  auto read = widening ? widening.getIn().getDefiningOp<kernel::ReadOp>() : nullptr;
  if (!read || !widening.getType().isF32() || !Access{read.getTensor()}.isConstant())
    return access;
  kernel::Formula formula(op);
  if (!formula.symbols.values().empty())
    return access;
  Indices dims(op.getNumDims());
  for (auto [written, index] : llvm::zip(formula.resultPlace().indices, access.place.indices))
    if (std::optional<unsigned> dim = kernel::plainDim(written))
      dims[*dim] = index;
  if (llvm::is_contained(dims, AffineExpr()))
    return access;
  kernel::Place place = formula.placeOf(read);
  for (AffineExpr &index : place.indices)
    index = index.replaceDims(dims);
  return {read.getTensor(), place};
}

/// The argument that `value` only widens, or `value`.
Value narrowSourceOf(Value value) {
  auto widening = value.getDefiningOp<arith::ExtFOp>();
  return widening && widening.getType().isF32() ? widening.getIn() : value;
}

} // namespace

/// Stores a factor for each element of its operand, with the axes in that order.
Access StructuredOp::factorAt(Value factor, const Operand &operand, ArrayRef<unsigned> axes) {
  Nest copy(op.getLoc(), nest.known.sizesOf(operand.tensor), nest.known);
  Access source = copy.locate(operand.tensor, copy.loops());
  copy.begin(llvm::filter_to_vector(
      axes, [&](unsigned axis) { return !isOneInteger(copy.extents[axis]); }));
  Payload compute(*op.getBlock(), copy, [&](unsigned argument) {
    return copy.element(accesses[argument].tensor ? source : accesses[argument]);
  });
  Value element = asFloat(compute(factor), arithmeticType(factor.getType()), copy);
  auto inOrder = [&](ArrayRef<AffineExpr> indices) {
    return llvm::map_to_vector<4>(axes, [&](unsigned axis) { return indices[axis]; });
  };
  Value stored = copy.give({{element, inOrder(copy.loops())}},
                           element.getDefiningOp<kernel::ReadOp>() ? "Transpose" : "Cast", outside)
                     .front();
  return {stored, {inOrder(operand.indices), nest.known.sizesOf(stored)}};
}

SmallVector<Value> StructuredOp::asProduct(const Accumulation &sum) {
  Operation *product = sum.term.getDefiningOp();
  Type type = arithmeticType(sum.term.getType());
  bool isSum = sum.kind == arith::AtomicRMWKind::addf || sum.kind == arith::AtomicRMWKind::addi;
  if (!isSum || !isa_and_present<arith::MulFOp, arith::MulIOp>(product) ||
      type.getIntOrFloatBitWidth() < 32)
    return {};
  struct Side {
    Value factor;
    OpOperand *operand;
    Access access{};
    /// The loops of the result that only this side uses.
    Dims own{};
  };
  std::array<Side, 2> sides;
  for (auto [side, factor] : llvm::zip(sides, product->getOperands())) {
    side = {factor, soleSourceOf(factor)};
    if (!side.operand)
      return {};
    side.access = accesses[side.operand->getOperandNumber()];
  }
  const Indices result = indicesOf(*sum.init);
  Dims order = nest.orderFor({}, result),
       depth = llvm::filter_to_vector<4>(order, [&](unsigned loop) { return isFolded(loop); });
  order.truncate(order.size() - depth.size());
  for (auto [side, other] : llvm::zip(sides, llvm::reverse(sides)))
    side.own = llvm::filter_to_vector<4>(order, [&, &side = side, &other = other](unsigned loop) {
      return side.access.axisOf(loop) >= 0 && other.access.axisOf(loop) < 0;
    });
  auto isDense = [&](const Access &access) {
    AffineExpr index = access.denseIndex();
    return index && llvm::any_of(depth, [&](unsigned loop) { return index.isFunctionOfDim(loop); });
  };
  auto hasWindow = [&](const Side &side) {
    return llvm::any_of(indicesOf(*side.operand), [&](AffineExpr index) { return slides(index); });
  };
  // How well a side would do as the one that is packed; 0 if not at all. Packing as the model runs
  // pays only if several rows use the panels.
  auto merit = [&](const Side &right, const Side &left) {
    bool isConstant = behindWidening(right.access).isConstant();
    if (right.own.empty() || hasWindow(right) || (!isConstant && left.own.empty()))
      return 0;
    return 1 + (right.own.back() == order.back()) +
           2 * (isDense(left.access) && !isDense(right.access)) + 4 * isConstant;
  };
  if (merit(sides[0], sides[1]) > merit(sides[1], sides[0]))
    std::swap(sides[0], sides[1]);
  auto &[left, right] = sides;
  bool hasStaticDepth =
      llvm::all_of(depth, [&](unsigned loop) { return isa<Attribute>(nest.extents[loop]); });
  if (depth.empty() || merit(right, left) == 0 || (depth.size() > 1 && !hasStaticDepth))
    return {};

  bool keepsZeros = isa<BlockArgument>(narrowSourceOf(left.factor));
  Operand image = keepsZeros ? withoutPadding(*left.operand, sum.kind)
                             : Operand{left.operand->get(), indicesOf(*left.operand)};
  Access rows = nest.locate(image.tensor, image.indices);
  // The channels of a convolution, or the last depth of a matrix, become the innermost loop.
  std::ranges::sort(depth, {}, [&](unsigned loop) {
    return std::tuple(llvm::is_contained(image.indices, nest.loops()[loop]), rows.axisOf(loop),
                      loop);
  });
  auto axes = llvm::to_vector(llvm::seq<unsigned>(image.indices.size()));
  const AffineExpr *dense = llvm::find(image.indices, nest.loops()[depth.back()]);
  if (dense != image.indices.end())
    std::rotate(axes.begin() + (dense - image.indices.begin()),
                axes.begin() + (dense - image.indices.begin()) + 1, axes.end());
  bool isAcross = dense != image.indices.end() &&
                  (!rows.denseIndex() || !rows.denseIndex().isFunctionOfDim(depth.back())) &&
                  getConstantIntValue(nest.extents[depth.back()]).value_or(shortestDenseDepth) >=
                      shortestDenseDepth;
  auto isChecked = [&](auto check) {
    return llvm::any_of(llvm::zip(rows.place.indices, rows.place.sizes), [&](auto axis) {
      return std::get<0>(axis) == std::get<0>(check) &&
             isEqualConstantIntOrValue(std::get<1>(axis), std::get<1>(check));
    });
  };
  if (!rows.tensor || isAcross || !isa<BlockArgument>(left.factor) ||
      left.factor.getType() != type ||
      !llvm::all_of(llvm::zip(image.checks.indices, image.checks.sizes), isChecked))
    rows = factorAt(left.factor, image, axes);

  Access weights = behindWidening(right.access);
  if (!isa<BlockArgument>(narrowSourceOf(right.factor)) ||
      (!weights.isConstant() && getElementTypeOrSelf(weights.tensor) != type))
    weights = factorAt(right.factor, {right.operand->get(), indicesOf(*right.operand)},
                       llvm::to_vector(llvm::seq<unsigned>(op.getRank(right.operand))));

  llvm::erase(order, right.own.back());
  order.push_back(right.own.back());
  order.append(depth);
  nest.begin(order);
  Value element = nest.element(rows), weight = asFloat(nest.element(weights), type, nest);
  Value where = image.checks.indices.empty() ? nullptr : nest.inside(nest.placed(image.checks));
  auto over =
      nest.dimensions(llvm::map_to_vector(depth, [&](unsigned loop) { return nest.dims[loop]; }));
  Value total = kernel::DotOp::create(nest, type, StringAttr(), element, weight, over, where);
  return give(sum, total, hasWindow(left) ? "Conv" : "MatMul");
}

} // namespace stairwell
