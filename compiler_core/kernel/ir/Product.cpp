#include "compiler_core/kernel/ir/Product.h"

#include "compiler_core/support/errors/Files.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

bool areEqual(AffineExpr a, AffineExpr b, const Formula &formula) {
  return a == b ||
         simplifyAffineExpr(a - b, formula.extents.size(), formula.symbols.values().size()) == 0;
}

/// Nothing unless each of the checks is of one index of the left operand against its own size.
std::optional<Dims> findPaddedAxes(const Product &product, const Formula &formula) {
  Value where = DotOp(product.dot).getWhere();
  if (!where)
    return Dims();
  auto inside = where.getDefiningOp<InsideOp>();
  if (!inside)
    return std::nullopt;
  const Place &left = formula.placeOf(product.left), &checks = formula.placeOf(inside);
  Dims axes;
  for (auto [index, size] : llvm::zip(checks.indices, checks.sizes)) {
    auto axis = llvm::find_if(llvm::seq<unsigned>(left.indices.size()), [&](unsigned own) {
      return !llvm::is_contained(axes, own) && areEqual(left.indices[own], index, formula) &&
             isEqualConstantIntOrValue(left.sizes[own], size);
    });
    bool rises = llvm::all_of(llvm::seq<unsigned>(formula.extents.size()),
                              [&](unsigned dim) { return strideOf(index, dim) >= 0; });
    if (*axis == left.indices.size() || !rises)
      return std::nullopt;
    axes.push_back(*axis);
  }
  return axes;
}

int64_t findPanelWidth(const Product &product, ReadOp read, const Formula &formula) {
  const Place &place = formula.placeOf(read);
  if (!product.paddedAxes.empty() || place.indices.size() < 3 || constantOf(place.sizes.back()) < 1)
    return 0;
  int64_t width = constantOf(place.sizes.back());
  Place leading{Indices(ArrayRef(place.indices).drop_back(3))};
  auto isUsed = [&](unsigned dim) { return leading.uses(dim); };
  bool isPacked =
      !isUsed(product.column) && llvm::none_of(product.depth, isUsed) &&
      std::ranges::equal(ArrayRef(place.indices).take_back(3),
                         product.panelIndices(width, product.depthOf(read, formula), formula),
                         [&](AffineExpr a, AffineExpr b) { return areEqual(a, b, formula); });
  return isPacked ? width : 0;
}

/// Empty unless a whole vector of columns can be computed at once, also past the last column.
SmallVector<ReadOp, 3> findCodedReads(const Product &product, const Formula &formula) {
  SmallVector<ReadOp, 3> reads;
  Value column = formula.op.getBody().getArgument(product.column);
  for (Value part : formula.partsOf(DotOp(product.dot).getRight(), /*entersGuards=*/true)) {
    Operation *op = part.getDefiningOp();
    if (auto read = dyn_cast<ReadOp>(op)) {
      if (formula.varies(part, product.column))
        reads.push_back(read);
    } else if (!isa_and_present<arith::ArithDialect>(op->getDialect()) || !isSpeculatable(op) ||
               llvm::is_contained(op->getOperands(), column)) {
      return {};
    }
  }
  llvm::sort(reads, [](ReadOp a, ReadOp b) { return a->isBeforeInBlock(b); });
  return reads;
}

} // namespace

llvm::Expected<Product> Product::of(const Formula &formula) {
  auto dot = formula.folds.size() == 1 ? dyn_cast<DotOp>(formula.folds.front()) : nullptr;
  if (!dot)
    return badInput("a product needs one dot, and no other fold");
  Value right = dot.getRight();
  if (auto widened = right.getDefiningOp<arith::ExtFOp>())
    right = widened.getIn();
  Product product{.dot = dot,
                  .left = dot.getLeft().getDefiningOp<ReadOp>(),
                  .right = right.getDefiningOp<ReadOp>(),
                  .depth = dimsOf(dot.getOver())};
  if (!product.left || product.depth.empty())
    return badInput("a product's dot must read its left operand, over at least one dimension");
  if (product.depth.size() > 1 && ShapedType::isDynamic(formula.pointsOf(product.depth)))
    return badInput("a product over several dimensions needs their extents to be constants");
  for (unsigned result : llvm::seq(formula.op.getNumResults()))
    if (!formula.innerDimsOf(result).empty())
      return badInput("a product's result cannot run along its depth");
  for (GuardOp guard : formula.op.getBody().getOps<GuardOp>())
    if (formula.partsOf(guard->getOperands(), /*entersGuards=*/true).contains(dot))
      return badInput("a product's dot cannot be behind a guard");

  auto column = llvm::find_if(llvm::reverse(formula.outer), [&](unsigned dim) {
    return formula.varies(right, dim) && !formula.placeOf(product.left).uses(dim);
  });
  if (column == formula.outer.rend())
    return badInput("a product needs columns: a dimension that only its right operand uses");
  product.column = *column;
  for (unsigned dim : formula.outer)
    if (dim != product.column)
      (formula.varies(right, dim) ? product.batch : product.rows).push_back(dim);
  if (!product.right) {
    product.coded = findCodedReads(product, formula);
    if (product.coded.empty() || !product.batch.empty() || dot.getWords() ||
        ShapedType::isDynamic(formula.pointsOf(product.depth)))
      return badInput("a product's right operand must be a read, or plain arithmetic on reads that "
                      "has a constant depth and is the same for all rows");
    product.right = product.coded.front();
  }

  std::optional<Dims> padded = findPaddedAxes(product, formula);
  if (!padded)
    return badInput("a product's `where` may only keep indices of its left operand in range");
  product.paddedAxes = *padded;
  product.panelWidth = findPanelWidth(product, product.right, formula);
  for (ReadOp read : product.coded)
    if (findPanelWidth(product, read, formula) != product.panelWidth)
      product.panelWidth = 0;
  // Any weights with a last axis of 1 look like such panels.
  if (ScheduleAttr given = formula.op.getScheduleAttr();
      product.panelWidth == 1 &&
      !(given && given.getTile() && given.getTile().size() == 2 && given.getTile()[1] == 1))
    product.panelWidth = 0;
  return product;
}

Dims Product::depthOf(ReadOp read, const Formula &formula) const {
  return llvm::filter_to_vector<4>(
      depth, [&](unsigned dim) { return coded.empty() || formula.placeOf(read).uses(dim); });
}

Indices Product::panelIndices(int64_t width, ArrayRef<unsigned> dims,
                              const Formula &formula) const {
  MLIRContext *context = formula.op.getContext();
  AffineExpr step = getAffineConstantExpr(0, context);
  for (unsigned dim : dims)
    step = step * constantOf(formula.extents[dim]) + getAffineDimExpr(dim, context);
  AffineExpr own = getAffineDimExpr(column, context);
  return {own.floorDiv(width), step, own % width};
}

bool Product::fits(const Microkernel &microkernel) const {
  DotOp op = dot;
  if (op.getWords() || microkernel.takesWords)
    return op.getWords() == microkernel.name;
  Type stored = microkernel.right(op.getContext());
  return microkernel.left(op.getContext()) == op.getType() &&
         (coded.empty()
              ? stored == right->getResult(0).getType() || (!panelWidth && stored == op.getType())
              : stored == op.getType());
}

std::optional<Convolution3x3> Convolution3x3::of(const Product &product, const Formula &formula) {
  const Place &left = formula.placeOf(product.left);
  if (!product.left->getResult(0).getType().isF32() ||
      !product.right->getResult(0).getType().isF32() || !product.batch.empty() ||
      !product.coded.empty() || product.depth.size() != 3)
    return std::nullopt;
  auto usesOf = [&](unsigned dim) {
    return llvm::count_if(left.indices,
                          [&](AffineExpr index) { return index.isFunctionOfDim(dim); });
  };
  Convolution3x3 convolution;
  Dims images = product.rows;
  for (unsigned side : {0, 1}) {
    unsigned cell = product.depth[side];
    if (constantOf(formula.extents[cell]) != 3 || usesOf(cell) != 1)
      return std::nullopt;
    const AffineExpr *index =
        llvm::find_if(left.indices, [&](AffineExpr own) { return own.isFunctionOfDim(cell); });
    AffineExpr rest = *index - getAffineDimExpr(cell, index->getContext());
    auto *row = llvm::find_if(images, [&](unsigned dim) { return index->isFunctionOfDim(dim); });
    if (row != images.end() && usesOf(*row) == 1) {
      convolution.pixel[1 + side] = *row;
      rest = rest - getAffineDimExpr(*row, index->getContext());
      images.erase(row);
    }
    auto offset = dyn_cast<AffineConstantExpr>(
        simplifyAffineExpr(rest, formula.extents.size(), formula.symbols.values().size()));
    convolution.axes[side] = index - left.indices.begin();
    if (!offset || constantOf(left.sizes[convolution.axes[side]]) == 0)
      return std::nullopt;
    convolution.pads[side] = -offset.getValue();
  }
  if (images.size() > 1 || !llvm::all_of(product.paddedAxes, [&](unsigned axis) {
        return llvm::is_contained(convolution.axes, axis);
      }))
    return std::nullopt;
  if (!images.empty())
    convolution.pixel[0] = images.front();
  return convolution;
}

} // namespace stairwell::kernel
