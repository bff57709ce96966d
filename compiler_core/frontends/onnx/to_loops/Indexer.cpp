#include "compiler_core/frontends/onnx/to_loops/Indexer.h"

#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/loops/ir/LoopNest.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <cmath>

using namespace mlir;

namespace stairwell {

using onnx::Number;

AffineExpr Indexer::of(Value index) {
  bool isLoopIndex =
      isa<BlockArgument>(index) && isa<krnl::IterateOp>(index.getParentBlock()->getParentOp());
  SmallVector<Value> &known = isLoopIndex ? dims : symbols;
  size_t position = llvm::find(known, index) - known.begin();
  if (position == known.size())
    known.push_back(index);
  return isLoopIndex ? builder.getAffineDimExpr(position) : builder.getAffineSymbolExpr(position);
}

AffineExpr Indexer::of(Size size) {
  return size.constant() ? builder.getAffineConstantExpr(*size.constant())
                         : of(lowering.sizeValue(size));
}

Value Indexer::valueOf(AffineExpr expression) {
  return affine::expandAffineExpr(builder, builder.getLoc(), expression, dims, symbols);
}

void Indexer::forEach(ArrayRef<Size> shape, function_ref<void(Position)> body) {
  reduce(shape, {}, [&](Position position, ValueRange) {
    body(std::move(position));
    return SmallVector<Value>();
  });
}

SmallVector<Value> Indexer::reduce(ArrayRef<Size> shape, ValueRange inits,
                                   function_ref<SmallVector<Value>(Position, ValueRange)> body) {
  krnl::LoopNest nest(builder, builder.getLoc(), lowering.bounds(shape));
  return nest.reduce(inits, [&](ValueRange indices, ValueRange carried) {
    return body(llvm::to_vector(llvm::map_range(indices, [&](Value index) { return of(index); })),
                carried);
  });
}

/// Only what the function's own block defines is still a symbol once the nests are affine loops.
bool Indexer::isAffine(ArrayRef<AffineExpr> position) const {
  return llvm::all_of(position, [&](AffineExpr expression) {
    bool valid = expression.isPureAffine();
    expression.walk([&](AffineExpr part) {
      if (auto symbol = dyn_cast<AffineSymbolExpr>(part))
        valid &= isa<FunctionOpInterface>(
            Value(symbols[symbol.getPosition()]).getParentBlock()->getParentOp());
    });
    return valid;
  });
}

/// With only the operands that the position uses.
std::pair<AffineMap, SmallVector<Value>> Indexer::asMap(ArrayRef<AffineExpr> position) const {
  AffineMap map = AffineMap::get(dims.size(), symbols.size(), position, builder.getContext());
  SmallVector<Value> operands;
  for (auto [index, value] : llvm::enumerate(dims))
    if (map.isFunctionOfDim(index))
      operands.push_back(value);
  for (auto [index, value] : llvm::enumerate(symbols))
    if (map.isFunctionOfSymbol(index))
      operands.push_back(value);
  return {compressUnusedSymbols(compressUnusedDims(map)), operands};
}

SmallVector<Value> Indexer::valuesOf(ArrayRef<AffineExpr> position) {
  return llvm::to_vector(
      llvm::map_range(position, [&](AffineExpr index) { return valueOf(index); }));
}

Value Indexer::load(Value buffer, ArrayRef<AffineExpr> position) {
  if (!isAffine(position))
    return memref::LoadOp::create(builder, buffer, valuesOf(position));
  auto [map, operands] = asMap(position);
  return affine::AffineLoadOp::create(builder, buffer, map, operands);
}

void Indexer::store(Value scalar, Value buffer, ArrayRef<AffineExpr> position) {
  if (!isAffine(position)) {
    memref::StoreOp::create(builder, scalar, buffer, valuesOf(position));
    return;
  }
  auto [map, operands] = asMap(position);
  affine::AffineStoreOp::create(builder, scalar, buffer, map, operands);
}

Number Indexer::read(Value tensor, ArrayRef<AffineExpr> position) {
  Type type = lowering.shapes.elementTypeOf(tensor);
  return Number(builder, load(lowering.buffer(tensor), position), type.isUnsignedInteger())
      .to(arithmeticType(type));
}

void Indexer::write(Number number, Value tensor, ArrayRef<AffineExpr> position) {
  store(number.to(lowering.shapes.elementTypeOf(tensor)).value(), lowering.buffer(tensor),
        position);
}

Number Indexer::number(double value, Type elementType) {
  TypedAttr zero = builder.getZeroAttr(storageType(arithmeticType(elementType)));
  Number prototype(builder, arith::ConstantOp::create(builder, zero),
                   elementType.isUnsignedInteger());
  return value == 0 ? prototype : prototype.constant(value);
}

Number Indexer::extreme(bool highest, Type elementType) {
  Number zero = number(0, elementType);
  if (zero.isFloat())
    return zero.constant(highest ? INFINITY : -INFINITY);
  if (zero.isUnsigned())
    return highest ? zero.constant(APInt::getMaxValue(zero.width())) : zero;
  return zero.constant(highest ? APInt::getSignedMaxValue(zero.width())
                               : APInt::getSignedMinValue(zero.width()));
}

Indexer::Position Indexer::broadcast(ArrayRef<AffineExpr> position, ArrayRef<Size> result,
                                     ArrayRef<Size> shape) {
  Position source(position.take_back(shape.size()));
  for (auto [index, size, resultSize] : llvm::zip(source, shape, result.take_back(shape.size()))) {
    if (!mayStretch(size, resultSize))
      continue;
    if (size == 1) {
      index = of(Size(0));
      continue;
    }
    Value isOne = lowering.conditionValue(isEqual(size, 1));
    index = of(arith::SelectOp::create(builder, isOne, lowering.sizeValue(0), valueOf(index)));
  }
  return source;
}

Value Indexer::loadBroadcast(Value tensor, ArrayRef<AffineExpr> position, ArrayRef<Size> result) {
  if (TypedAttr splat = onnx::splatOf(onnx::constantOf(tensor)))
    return arith::ConstantOp::create(builder, splat);
  return load(lowering.buffer(tensor), broadcast(position, result, lowering.shapeOf(tensor)));
}

} // namespace stairwell
