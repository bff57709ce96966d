#include "compiler_core/kernel/ir/Formula.h"

#include "compiler_core/support/ir/ScalarCosts.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace mlir;

namespace stairwell::kernel {

bool Place::uses(unsigned dim) const {
  return llvm::any_of(indices, [&](AffineExpr index) { return index.isFunctionOfDim(dim); });
}

AffineExpr Symbols::of(OpFoldResult number) {
  if (std::optional<int64_t> constant = getConstantIntValue(number))
    return getAffineConstantExpr(*constant, number.getContext());
  size_t position = llvm::find(known, cast<Value>(number)) - known.begin();
  if (position == known.size())
    known.push_back(cast<Value>(number));
  return getAffineSymbolExpr(position, number.getContext());
}

SmallVector<OpFoldResult> FormulaOp::getExtents() {
  return getMixedValues(getStaticExtents(), getDynamicExtents(), getContext());
}

static Place placeIn(Block &body, Indexed op, Symbols &symbols) {
  Indices operands;
  for (Value operand : op.getMapOperands())
    operands.push_back(
        operand.getParentBlock() == &body && isa<BlockArgument>(operand)
            ? getAffineDimExpr(cast<BlockArgument>(operand).getArgNumber(), op.getContext())
            : symbols.of(operand));
  AffineMap map = op.getMap();
  Place place{.sizes = getMixedValues(op.getStaticSizes(), op.getDynamicSizes(), op.getContext())};
  for (AffineExpr index : map.getResults())
    place.indices.push_back(
        index.replaceDimsAndSymbols(ArrayRef(operands).take_front(map.getNumDims()),
                                    ArrayRef(operands).drop_front(map.getNumDims())));
  return place;
}

Formula::Formula(FormulaOp op) : op(op), extents(op.getExtents()) {
  llvm::SmallBitVector folded(op.getNumDims());
  for (BlockArgument dimension : op.getBody().getArguments())
    usedDims.try_emplace(dimension, folded).first->second.set(dimension.getArgNumber());
  for (Operation &member : op.getBody()) {
    llvm::SmallBitVector used(op.getNumDims());
    for (Value operand : member.getOperands())
      if (auto known = usedDims.find(operand); known != usedDims.end())
        used |= known->second;
    if (std::optional<Range> range = Range::of(&member))
      for (unsigned dim : range->dims) {
        used.reset(dim);
        folded[dim] = folded[dim] || !isa<CountOp>(member);
      }
    for (Value result : member.getResults())
      usedDims[result] = used;
    if (auto indexed = dyn_cast<Indexed>(member))
      places[&member] = placeIn(op.getBody(), indexed, symbols);
    else if (isa<FoldOp, DotOp>(member))
      folds.push_back(&member);
    else if (isa<WinogradInputOp, WinogradOutputOp>(member))
      winograd = &member;
  }
  for (unsigned dim : llvm::seq(op.getNumDims()))
    (folded[dim] ? inner : outer).push_back(dim);

  for (auto [map, type] :
       llvm::zip(op.getResultMaps().getAsValueRange<AffineMapAttr>(), op.getResultTypes())) {
    Place &place = resultPlaces.emplace_back(Place{Indices(map.getResults())});
    for (auto [index, size] : llvm::zip(place.indices, cast<ShapedType>(type).getShape()))
      place.sizes.push_back(plainDim(index) ? extents[*plainDim(index)]
                                            : getAsIndexOpFoldResult(op.getContext(), size));
  }
}

SmallVector<const Place *> Formula::allPlaces() const {
  auto all = llvm::to_vector_of<const Place *>(llvm::make_pointer_range(resultPlaces));
  for (Indexed indexed : op.getBody().getOps<Indexed>())
    all.push_back(&placeOf(indexed));
  return all;
}

bool Formula::varies(Value value, ArrayRef<unsigned> dims) const {
  auto used = usedDims.find(value);
  return used != usedDims.end() &&
         llvm::any_of(dims, [&](unsigned dim) { return used->second.test(dim); });
}

Dims Formula::innerDimsOf(unsigned result) const {
  return llvm::filter_to_vector<4>(inner,
                                   [&](unsigned dim) { return resultPlace(result).uses(dim); });
}

int64_t Formula::pointsOf(ArrayRef<unsigned> dims) const {
  uint64_t points = 1;
  for (unsigned dim : dims) {
    if (ShapedType::isDynamic(constantOf(extents[dim])))
      return ShapedType::kDynamic;
    points = llvm::SaturatingMultiply<uint64_t>(points, constantOf(extents[dim]));
  }
  return std::min<uint64_t>(points, INT64_MAX);
}

std::optional<int64_t> Formula::boundOf(AffineExpr index, bool isUpper) const {
  SmallVector<std::optional<int64_t>> lowest(extents.size(), 0), highest;
  for (OpFoldResult extent : extents) {
    std::optional<int64_t> known = getConstantIntValue(extent);
    highest.push_back(known ? std::optional(std::max<int64_t>(*known - 1, 0)) : std::nullopt);
  }
  lowest.resize(extents.size() + symbols.values().size());
  highest.resize(lowest.size());
  return index.isPureAffine()
             ? getBoundForAffineExpr(index, extents.size(), symbols.values().size(), lowest,
                                     highest, isUpper)
             : std::nullopt;
}

SetVector<Value> Formula::partsOf(ValueRange roots, bool entersGuards) const {
  SetVector<Value> parts;
  auto add = [&](ValueRange values) {
    for (Value value : values)
      if (isa<OpResult>(value) && usedDims.contains(value))
        parts.insert(value);
  };
  add(roots);
  for (size_t next = 0; next < parts.size(); ++next) {
    Operation *part = Value(parts[next]).getDefiningOp();
    if (auto guard = dyn_cast<GuardOp>(part); guard && !entersGuards)
      add(guard.getCondition());
    else if (!Range::of(part))
      add(part->getOperands());
  }
  return parts;
}

std::optional<Range> Range::of(Operation *op) {
  return TypeSwitch<Operation *, std::optional<Range>>(op)
      .Case<FoldOp, CountOp, DotOp>(
          [](auto own) { return Range{dimsOf(own.getOver()), own.getWhere()}; })
      .Default(std::nullopt);
}

OperandRange termsOf(Operation *fold) {
  return isa<DotOp>(fold) ? fold->getOperands().take_front(2) : cast<FoldOp>(fold).getTerms();
}

Dims dimsOf(ValueRange dimensions) {
  return llvm::map_to_vector<4>(
      dimensions, [](Value dimension) { return cast<BlockArgument>(dimension).getArgNumber(); });
}

std::optional<unsigned> plainDim(AffineExpr index) {
  auto dim = dyn_cast<AffineDimExpr>(index);
  return dim ? std::optional(dim.getPosition()) : std::nullopt;
}

std::optional<int64_t> strideOf(AffineExpr index, unsigned dim, int64_t steps) {
  if (!index.isFunctionOfDim(dim))
    return 0;
  auto binary = dyn_cast<AffineBinaryOpExpr>(index);
  if (!binary)
    return steps;
  const std::optional<int64_t> left = strideOf(binary.getLHS(), dim, steps);
  const std::optional<int64_t> right = strideOf(binary.getRHS(), dim, steps);
  if (left && right && index.getKind() == AffineExprKind::Add)
    return llvm::checkedAdd(*left, *right);
  auto constant = dyn_cast<AffineConstantExpr>(binary.getRHS());
  if (!left || !constant)
    return std::nullopt;
  const int64_t by = constant.getValue();
  if (index.getKind() == AffineExprKind::Mul)
    return llvm::checkedMul(*left, by);
  // Callers that ask for one step take an answer to mean that the index has no division.
  if (steps == 1 || by <= 0 || *left % by != 0)
    return std::nullopt;
  return index.getKind() == AffineExprKind::Mod ? 0 : *left / by;
}

int64_t constantOf(OpFoldResult extent) {
  return getConstantIntValue(extent).value_or(ShapedType::kDynamic);
}

std::optional<std::pair<unsigned, unsigned>>
contiguousAxes(const Place &place, ArrayRef<unsigned> dims, const Formula &formula) {
  Dims axes;
  for (auto [axis, index] : llvm::enumerate(place.indices))
    if (llvm::any_of(dims, [&](unsigned dim) { return index.isFunctionOfDim(dim); }))
      axes.push_back(axis);
  if (axes.size() != dims.size())
    return std::nullopt;
  for (auto [axis, dim] : llvm::zip(axes, dims))
    if (plainDim(place.indices[axis]) != dim)
      return std::nullopt;
  for (unsigned axis = axes.front() + 1; axis <= axes.back(); ++axis) {
    bool isWhole = llvm::is_contained(axes, axis)
                       ? isEqualConstantIntOrValue(place.sizes[axis],
                                                   formula.extents[*plainDim(place.indices[axis])])
                       : isOneInteger(place.sizes[axis]) && place.indices[axis] == 0;
    if (!isWhole)
      return std::nullopt;
  }
  return std::pair(axes.front(), axes.back());
}

SmallVector<Dims> mergeDims(ArrayRef<unsigned> dims, const Formula &formula) {
  auto canMerge = [&](unsigned major, unsigned minor) {
    auto readsAlike = [&](const Place *place) {
      return (!place->uses(major) && !place->uses(minor)) ||
             contiguousAxes(*place, {major, minor}, formula);
    };
    auto takesBoth = [&](Operation &op) {
      if (std::optional<Range> range = Range::of(&op))
        return llvm::is_contained(range->dims, major) == llvm::is_contained(range->dims, minor);
      // A dimension that is a value would have to be divided out of the loop's counter.
      auto isEither = [&](Value operand) {
        return operand == op.getBlock()->getArgument(major) ||
               operand == op.getBlock()->getArgument(minor);
      };
      if (!isa<Indexed>(op))
        return llvm::none_of(op.getOperands(), isEither);
      return !isa<InsideOp>(op) || !formula.varies(op.getResult(0), {major, minor});
    };
    return llvm::all_of(formula.allPlaces(), readsAlike) &&
           llvm::all_of(formula.op.getBody(), takesBoth);
  };
  SmallVector<Dims> runs;
  for (unsigned dim : dims) {
    if (runs.empty() || !canMerge(runs.back().back(), dim))
      runs.emplace_back();
    runs.back().push_back(dim);
  }
  return runs;
}

std::optional<Parking> Parking::find(const Formula &formula) {
  auto sweepsTheResult = [&](Operation *fold) {
    Range range = *Range::of(fold);
    return !range.where && range.dims == formula.innerDimsOf(0);
  };
  // Behind a guard, a fold would run again while the result is being written.
  auto hidesFold = [&](GuardOp guard) {
    return llvm::any_of(formula.partsOf(guard->getOperands(), /*entersGuards=*/true),
                        [](Value part) { return isa<FoldOp, DotOp>(part.getDefiningOp()); });
  };
  if (formula.op.getNumResults() != 1 || formula.inner.empty() ||
      !llvm::all_of(formula.folds, sweepsTheResult) ||
      llvm::any_of(formula.op.getBody().getOps<GuardOp>(), hidesFold))
    return std::nullopt;

  Value result = formula.op.getYielded().front();
  auto isCostlyPart = [&](Value part) {
    return isCostly(part.getDefiningOp()) && formula.varies(part, formula.inner);
  };
  for (Value value : formula.partsOf(result, /*entersGuards=*/false))
    if (value.getType() == result.getType() &&
        llvm::any_of(formula.partsOf(value, /*entersGuards=*/true), isCostlyPart))
      for (Operation *fold : formula.folds)
        if (formula.partsOf(termsOf(fold), /*entersGuards=*/false).contains(value))
          return Parking{value, fold};
  return std::nullopt;
}

} // namespace stairwell::kernel
