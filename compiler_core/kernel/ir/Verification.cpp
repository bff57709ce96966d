#include "compiler_core/kernel/ir/Schedule.h"
#include "compiler_core/kernel/ir/WinogradGuard.h"
#include "compiler_core/kernel/microkernels/Microkernels.h"
#include "compiler_core/support/ir/ElementTypes.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

bool isDimension(Value value, Operation *member) {
  return isa<BlockArgument>(value) && value.getParentBlock() == member->getBlock();
}

bool areDistinctDimensions(ValueRange values, Operation *member) {
  return llvm::all_of(values, [&](Value value) { return isDimension(value, member); }) &&
         llvm::SmallDenseSet<Value>(llvm::from_range, values).size() == values.size();
}

bool areSizes(ArrayRef<int64_t> sizes, ValueRange dynamic) {
  return std::cmp_equal(llvm::count(sizes, ShapedType::kDynamic), dynamic.size()) &&
         llvm::none_of(sizes, [](int64_t size) { return size < 0 && ShapedType::isStatic(size); });
}

LogicalResult verifyPlace(Indexed op) {
  if (op.getMap().getNumInputs() != op.getMapOperands().size() ||
      op.getMap().getNumResults() != op.getStaticSizes().size())
    return op.emitOpError("needs one index for each of its ")
           << op.getStaticSizes().size() << " axes";
  if (!areSizes(op.getStaticSizes(), op.getDynamicSizes()))
    return op.emitOpError("needs each size, after 'of'");
  auto isOutside = [&](Value value) { return value.getParentBlock() != op->getBlock(); };
  for (auto [position, operand] : llvm::enumerate(op.getMapOperands()))
    if (!isOutside(operand) && !matchPattern(operand, m_Constant()) &&
        !(isDimension(operand, op) && position < op.getMap().getNumDims()))
      return op.emitOpError("may index only by dimensions, and by values from outside the formula");
  if (!llvm::all_of(op.getDynamicSizes(), isOutside))
    return op.emitOpError("needs sizes from outside the formula");
  return success();
}

/// Whether `index` counts from 0 to `size` as `dims` run, the first one slowest.
bool countsUp(AffineExpr index, ArrayRef<unsigned> dims, int64_t size, const Formula &formula) {
  if (std::optional<unsigned> dim = plainDim(index))
    return succeeded(verifyCompatibleDims({size, constantOf(formula.extents[*dim])}));
  AffineExpr expected = getAffineConstantExpr(0, index.getContext());
  if (ShapedType::isDynamic(size) || formula.pointsOf(dims) != size)
    return false;
  for (unsigned dim : dims)
    expected =
        expected * constantOf(formula.extents[dim]) + getAffineDimExpr(dim, index.getContext());
  return simplifyAffineExpr(index - expected, formula.extents.size(), 0) == 0;
}

LogicalResult verifyResult(OpResult result, const Formula &formula) {
  const Place &place = formula.resultPlace(result.getResultNumber());
  Value yielded = formula.op.getYielded()[result.getResultNumber()];
  auto complain = [&] { return formula.op.emitOpError("result ") << result.getResultNumber(); };
  if (yielded.getType() != storageType(getElementTypeOrSelf(result)))
    return complain() << " cannot hold the yielded " << yielded.getType();

  auto all = llvm::to_vector(llvm::seq<unsigned>(formula.extents.size()));
  for (auto [axis, index] : llvm::enumerate(place.indices)) {
    auto dims =
        llvm::filter_to_vector(all, [&](unsigned dim) { return index.isFunctionOfDim(dim); });
    if (!countsUp(index, dims, cast<ShapedType>(result.getType()).getDimSize(axis), formula))
      return complain() << " needs an index that runs once over all of axis " << axis;
  }
  for (unsigned dim : all) {
    auto uses =
        llvm::count_if(place.indices, [&](AffineExpr index) { return index.isFunctionOfDim(dim); });
    bool isOuter = llvm::is_contained(formula.outer, dim);
    bool isNeeded = isOuter ? !isOneInteger(formula.extents[dim]) : formula.varies(yielded, dim);
    if (uses > 1 || (uses == 0 && isNeeded))
      return complain() << " must use dimension " << dim << " in exactly one index";
  }
  return success();
}

/// Where no condition keeps an element from being read, linear indices must stay in range.
LogicalResult verifyReach(const Formula &formula) {
  auto isCondition = [](Operation &member) {
    std::optional<Range> range = Range::of(&member);
    return isa<GuardOp>(member) || (range && range->where);
  };
  if (llvm::any_of(formula.op.getBody(), isCondition) ||
      llvm::is_contained(formula.op.getStaticExtents(), 0))
    return success();
  for (ReadOp read : formula.op.getBody().getOps<ReadOp>())
    for (auto [axis, index, size] :
         llvm::enumerate(formula.placeOf(read).indices, read.getStaticSizes())) {
      auto isLinearIn = [&](unsigned dim) { return strideOf(index, dim).has_value(); };
      if (size <= 0 || !llvm::all_of(llvm::seq(formula.op.getNumDims()), isLinearIn))
        continue;
      for (bool isUpper : {false, true})
        if (int64_t bound = formula.boundOf(index, isUpper).value_or(0); bound < 0 || bound >= size)
          return read.emitOpError("reads index ")
                 << bound << " of axis " << axis << ", which has " << size << " elements";
    }
  return success();
}

LogicalResult verifyMember(Operation &member) {
  if (member.getNumRegions() > 0 || !isMemoryEffectFree(&member))
    return member.emitOpError("cannot be in a formula, since it has regions or side effects");
  if (!isa_and_present<KernelDialect>(member.getDialect())) {
    auto isScalar = [](Type type) { return type.isIntOrIndexOrFloat(); };
    if (!llvm::all_of(member.getOperandTypes(), isScalar) ||
        !llvm::all_of(member.getResultTypes(), isScalar))
      return member.emitOpError("cannot be in a formula, since it is not an op on scalars");
  }
  auto over = TypeSwitch<Operation *, ValueRange>(&member)
                  .Case<FoldOp, CountOp, DotOp>([](auto op) { return op.getOver(); })
                  .Default(ValueRange());
  if (!areDistinctDimensions(over, &member))
    return member.emitOpError("must run over distinct dimensions of its formula");
  return success();
}

template <typename Op>
LogicalResult verifyWinograd(Op op, int64_t sourceRank, size_t indexCount) {
  ArrayRef<float> points = op.getPoints();
  if (op.getTile() != 2 && op.getTile() != 4)
    return op.emitOpError("has tiles of 2 or 4, not ") << op.getTile();
  if (points.size() != 2 || !(0 < points[0] && points[0] < points[1]))
    return op.emitOpError("needs two rising, positive points");
  if (op.getPads().size() != 2 || op.getSource().getType().getRank() != sourceRank)
    return op.emitOpError("needs two pads, and a tensor of rank ") << sourceRank;
  if (op.getAt().size() != indexCount || op->getBlock()->getNumArguments() != indexCount ||
      !llvm::equal(op.getAt(), op->getBlock()->getArguments()))
    return op.emitOpError("needs the ") << indexCount << " dimensions of its formula, in order";
  return success();
}

LogicalResult verifyShape(Operation *op, Value tensor, ArrayRef<int64_t> shape) {
  if (failed(verifyCompatibleShape(cast<ShapedType>(tensor.getType()).getShape(), shape)))
    return op->emitOpError("cannot use a ") << tensor.getType() << " where it needs a "
                                            << cast<ShapedType>(tensor.getType()).clone(shape);
  return success();
}

ArrayRef<int64_t> extentsAround(Operation *member) {
  return cast<FormulaOp>(member->getParentOp()).getStaticExtents();
}

} // namespace

LogicalResult FormulaOp::verifyRegions() {
  if (!areSizes(getStaticExtents(), getDynamicExtents()) ||
      getBody().getNumArguments() != getNumDims() ||
      !llvm::all_of(getBody().getArgumentTypes(), llvm::IsaPred<IndexType>))
    return emitOpError("needs an extent that is not negative, and an index, for each dimension");
  if (!isa<YieldOp>(getBody().back()) || getNumResults() == 0 ||
      getYielded().size() != getNumResults() || getResultMaps().size() != getNumResults())
    return emitOpError("must have indices for each result, and yield a value for each");
  for (auto [map, type] :
       llvm::zip(getResultMaps().getAsValueRange<AffineMapAttr>(), getResultTypes()))
    if (map.getNumDims() != getNumDims() || map.getNumSymbols() > 0 ||
        map.getNumResults() != cast<ShapedType>(type).getRank())
      return emitOpError("needs one index for each axis of ") << type;
  for (Operation &member : getBody())
    if (failed(verifyMember(member)))
      return failure();

  Formula formula(*this);
  if (formula.winograd &&
      (!formula.folds.empty() || llvm::count_if(getBody(), [](Operation &member) {
                                   return isa<WinogradInputOp, WinogradOutputOp>(member);
                                 }) > 1))
    return emitOpError("can hold neither a fold nor another transform beside Winograd's");
  for (OpResult result : getResults())
    if (failed(verifyResult(result, formula)))
      return failure();
  if (failed(verifyReach(formula)))
    return failure();
  if (getScheduleAttr())
    if (llvm::Error error = Schedule::of(getScheduleAttr()).checkFor(formula))
      return emitOpError("cannot follow its schedule: ") << toString(std::move(error));
  return success();
}

LogicalResult ReadOp::verify() {
  RankedTensorType type = getTensor().getType();
  if (failed(verifyCompatibleShape(type.getShape(), getStaticSizes())) ||
      getType() != storageType(type.getElementType()))
    return emitOpError("needs the sizes and the element type of ") << type;
  return verifyPlace(*this);
}

LogicalResult GatherOp::verify() {
  RankedTensorType type = getTensor().getType();
  if (std::cmp_not_equal(getIndices().size(), type.getRank()) ||
      getType() != storageType(type.getElementType()))
    return emitOpError("needs an index for each axis, and the element type of ") << type;
  return success();
}

LogicalResult InsideOp::verify() { return verifyPlace(*this); }

LogicalResult FoldOp::verify() {
  bool takesFloats = stringifyEnum(getKind()).ends_with("f");
  if (getTerms().empty() || getKind() == arith::AtomicRMWKind::assign ||
      llvm::any_of(getResultTypes(),
                   [&](Type type) { return isa<FloatType>(type) != takesFloats; }))
    return emitOpError("needs terms that '") << stringifyEnum(getKind()) << "' can combine";
  return success();
}

LogicalResult DotOp::verify() {
  if (!getWords())
    return success();
  const Microkernel *named = Microkernel::named(*getWords());
  if (!named || !named->takesWords || named->left(getContext()) != getType())
    return emitOpError("names no microkernel for words of ") << getType();
  return success();
}

LogicalResult WinogradInputOp::verify() {
  if (failed(verifyWinograd(*this, 4, 5)))
    return failure();
  ArrayRef<int64_t> extents = extentsAround(*this);
  if (extents.size() != 5 || std::cmp_not_equal(extents[0], (getTile() + 2) * (getTile() + 2)))
    return emitOpError("needs a first dimension that runs over its points");
  return verifyShape(*this, getSource(),
                     {extents[1], ShapedType::kDynamic, ShapedType::kDynamic, extents[4]});
}

LogicalResult WinogradOutputOp::verify() {
  ArrayRef<int64_t> extents = extentsAround(*this);
  if (failed(verifyWinograd(*this, 5, 4)) || extents.size() != 4)
    return failure();
  constexpr int64_t any = ShapedType::kDynamic;
  int64_t tile = getTile(), batch = extents[0], filters = extents[3];
  auto tiles = [&](int64_t size, int64_t factor) {
    return size == any ? any : llvm::divideCeilSigned(size, tile) * factor;
  };
  if (failed(verifyShape(
          *this, getSource(),
          {(tile + 2) * (tile + 2), batch, tiles(extents[1], 1), tiles(extents[2], 1), filters})))
    return failure();
  if (getGuard().empty())
    return success();
  auto shapeOf = [&](unsigned part) {
    return cast<ShapedType>(getGuard()[part].getType()).getShape();
  };
  if (getGuard().size() != 5 || shapeOf(Taps).size() != 3 || shapeOf(Taps)[1] == any ||
      shapeOf(Table).size() != 2 || shapeOf(Table)[0] <= FirstFloor)
    return emitOpError("needs a guard of an image, weights, two sums and a table");
  int64_t channels = shapeOf(Taps)[1];
  const SmallVector<int64_t> windows{batch, tiles(extents[1], tile), tiles(extents[2], tile)};
  const SmallVector<int64_t> needed[] = {
      {batch, any, any, channels}, {9, channels, filters}, windows, windows, {any, filters}};
  for (auto [tensor, shape] : llvm::zip(getGuard(), needed))
    if (failed(verifyShape(*this, tensor, shape)))
      return failure();
  return success();
}

} // namespace stairwell::kernel
