#include "compiler_core/kernel/ir/FormulaBuilder.h"

#include "compiler_core/support/ir/ElementTypes.h"

#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace stairwell::kernel {

BodyBuilder::BodyBuilder(Operation *member) : ImplicitLocOpBuilder(member->getLoc(), member) {}

template <typename Op, typename... Leading>
Value BodyBuilder::createIndexed(Type type, const Place &place, Leading... leading) {
  AffineMap map = AffineMap::get(getBlock()->getNumArguments(), symbols.values().size(),
                                 place.indices, getContext());
  SmallVector<Value> operands;
  for (BlockArgument dimension : getBlock()->getArguments())
    if (map.isFunctionOfDim(dimension.getArgNumber()))
      operands.push_back(dimension);
  for (auto [position, symbol] : llvm::enumerate(symbols.values()))
    if (map.isFunctionOfSymbol(position))
      operands.push_back(symbol);
  auto [constants, sizes] = decomposeMixedValues(place.sizes);
  return Op::create(*this, type, leading..., compressUnusedSymbols(compressUnusedDims(map)),
                    operands, constants, sizes);
}

Value BodyBuilder::read(Value tensor, const Place &place) {
  return createIndexed<ReadOp>(storageType(getElementTypeOrSelf(tensor)), place, tensor);
}

Value BodyBuilder::inside(const Place &place) {
  return createIndexed<InsideOp>(getI1Type(), place);
}

Value BodyBuilder::within(const Place &place, Value value, Value otherwise) {
  if (place.indices.empty())
    return value;
  if (!otherwise)
    otherwise = arith::ConstantOp::create(*this, getZeroAttr(value.getType()));
  return GuardOp::create(*this, value.getType(), inside(place), value, otherwise);
}

SmallVector<Value> BodyBuilder::dimensions(ArrayRef<AffineExpr> indices) {
  SmallVector<Value> values;
  for (AffineExpr index : indices)
    if (std::optional<unsigned> dim = plainDim(index))
      values.push_back(getBlock()->getArgument(*dim));
  return values;
}

AffineExpr BodyBuilder::translate(AffineExpr index, const Formula &source,
                                  ArrayRef<AffineExpr> dims) {
  return index.replaceDimsAndSymbols(
      dims, llvm::map_to_vector(source.symbols.values(),
                                [&](Value symbol) { return symbols.of(symbol); }));
}

Place BodyBuilder::translate(Place place, const Formula &source, ArrayRef<AffineExpr> dims) {
  for (AffineExpr &index : place.indices)
    index = translate(index, source, dims);
  return place;
}

SmallVector<Value> BodyBuilder::copy(ValueRange values, const Formula &source,
                                     ArrayRef<AffineExpr> dims, IRMapping known) {
  Block &original = source.op.getBody();
  DenseSet<Value> wanted(llvm::from_range, values);
  SmallVector<Operation *> needed;
  for (Operation &op : llvm::reverse(original))
    if (llvm::any_of(op.getResults(), [&](Value result) {
          return wanted.contains(result) && !known.contains(result);
        })) {
      needed.push_back(&op);
      if (!isa<Indexed>(op))
        wanted.insert_range(op.getOperands());
    }
  for (auto [dimension, index] : llvm::zip(original.getArguments(), dims))
    if (wanted.contains(dimension))
      known.map(dimension, affine::expandAffineExpr(*this, getLoc(), index,
                                                    getBlock()->getArguments(), symbols.values()));

  Location own = getLoc();
  for (Operation *op : llvm::reverse(needed)) {
    if (!isa<Indexed>(op)) {
      clone(*op, known);
      continue;
    }
    setLoc(op->getLoc());
    Place place = translate(source.placeOf(op), source, dims);
    known.map(op->getResult(0), isa<ReadOp>(op) ? read(op->getOperand(0), place) : inside(place));
  }
  setLoc(own);
  return llvm::map_to_vector(values, [&](Value value) { return known.lookupOrDefault(value); });
}

FormulaBuilder::FormulaBuilder(Location location)
    : BodyBuilder(location), body(std::make_unique<Block>()), location(location) {
  setInsertionPointToEnd(body.get());
}

AffineExpr FormulaBuilder::addDim(OpFoldResult extent) {
  extents.push_back(extent);
  return getAffineDimExpr(body->addArgument(getIndexType(), location).getArgNumber());
}

AffineExpr FormulaBuilder::addAxis(OpFoldResult size) {
  return isOneInteger(size) ? getAffineConstantExpr(0) : addDim(size);
}

Place FormulaBuilder::addAxes(ArrayRef<OpFoldResult> sizes) {
  return {llvm::map_to_vector<4>(sizes, [&](OpFoldResult size) { return addAxis(size); }),
          Extents(sizes)};
}

Indices FormulaBuilder::addDims(const Formula &source) {
  return llvm::map_to_vector<4>(source.extents, [&](OpFoldResult own) { return addDim(own); });
}

void FormulaBuilder::addResult(Value value, ArrayRef<AffineExpr> indices, Type elementType) {
  SmallVector<int64_t> shape;
  for (AffineExpr index : indices) {
    int64_t &size = shape.emplace_back(1);
    for (auto [dim, extent] : llvm::enumerate(extents))
      if (index.isFunctionOfDim(dim))
        size *= constantOf(extent);
  }
  yielded.push_back(value);
  resultIndices.emplace_back(indices);
  resultTypes.push_back(RankedTensorType::get(shape, elementType ? elementType : value.getType()));
}

FormulaOp FormulaBuilder::finish(OpBuilder &outside, const Twine &label) {
  YieldOp::create(*this, location, yielded);
  auto maps = llvm::map_to_vector(resultIndices, [&](const Indices &indices) {
    return AffineMap::get(extents.size(), 0, indices, getContext());
  });
  auto [constants, values] = decomposeMixedValues(extents);
  OperationState state(location, FormulaOp::getOperationName());
  FormulaOp::build(outside, state, resultTypes, values, getDenseI64ArrayAttr(constants),
                   getAffineMapArrayAttr(maps), getStringAttr(label), ScheduleAttr());
  state.regions.front()->push_back(body.release());
  return cast<FormulaOp>(outside.create(state));
}

Extents sizesOf(FormulaOp formula, unsigned result) {
  return Formula(formula).resultPlace(result).sizes;
}

std::string joinLabels(ArrayRef<StringRef> labels) {
  llvm::SmallSetVector<StringRef, 8> names;
  for (StringRef label : labels)
    names.insert_range(llvm::split(label, '_'));
  return llvm::join(names, "_");
}

} // namespace stairwell::kernel
