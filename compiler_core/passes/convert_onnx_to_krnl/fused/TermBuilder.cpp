#include "compiler_core/passes/convert_onnx_to_krnl/fused/TermBuilder.h"

#include "compiler_core/dialects/krnl/LoopNest.h"
#include "compiler_core/dialects/krnl/Target.h"
#include "compiler_core/dialects/onnx/Fusion.h"
#include "compiler_core/dialects/onnx/ReductionOps.h"
#include "compiler_core/dialects/onnx/Summation.h"
#include "compiler_core/dialects/onnx/TunedOps.h"

#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {
namespace {

using Kind = Term::Kind;

SetVector<const Term *> termsBelow(const Term *root, function_ref<bool(Kind)> isOpened) {
  SetVector<const Term *> terms;
  terms.insert(root);
  for (size_t next = 0; next < terms.size(); ++next)
    if (const Term *term = terms[next]; isOpened(term->kind))
      for (const Term *operand : term->operands)
        if (operand)
          terms.insert(operand);
  return terms;
}

/// The terms that one point of the inner loops may compute for `root`, users first.
SetVector<const Term *> pointwiseTerms(const Term *root) {
  return termsBelow(root, [](Kind kind) { return kind != Kind::Reduction; });
}

/// Those that it always computes, unlike the ones behind a guard.
SetVector<const Term *> unguardedTerms(const Term *root) {
  return termsBelow(root, [](Kind kind) { return kind == Kind::Scalar; });
}

bool varies(const Term *root, ArrayRef<unsigned> dimensions) {
  return llvm::any_of(pointwiseTerms(root), [&](const Term *term) {
    return llvm::any_of(term->indices, [&](AffineExpr index) {
      return llvm::any_of(dimensions, [&](unsigned own) { return index.isFunctionOfDim(own); });
    });
  });
}

const Term *chooseParkedTerm(const Formula &formula) {
  if (!varies(formula.destination, formula.inner))
    return nullptr;
  auto isCostly = [&](const Term *term) {
    return term->kind == Kind::Scalar && !isCheap(term->tensor.getDefiningOp()) &&
           varies(term, formula.inner);
  };
  for (const Term *term : unguardedTerms(formula.result)) {
    bool isReduced = llvm::any_of(formula.terms, [&](const Term &other) {
      return other.kind == Kind::Reduction && unguardedTerms(other.operands[0]).contains(term);
    });
    if (isReduced && llvm::any_of(pointwiseTerms(term), isCostly) &&
        getElementTypeOrSelf(term->tensor) == getElementTypeOrSelf(formula.destination->tensor))
      return term;
  }
  return nullptr;
}

arith::AtomicRMWKind combinerOf(Operation *op) {
  // Of integers, only convolutions are fused.
  if (getElementTypeOrSelf(op->getResult(0)).isInteger())
    return arith::AtomicRMWKind::addi;
  return isa<ReduceMaxOp, ChannelsLastMaxPoolOp>(op) ? arith::AtomicRMWKind::maximumf
         : isa<ReduceMinOp>(op)                      ? arith::AtomicRMWKind::minimumf
         : isa<ReduceProdOp>(op)                     ? arith::AtomicRMWKind::mulf
                                                     : arith::AtomicRMWKind::addf;
}

} // namespace

TermBuilder::TermBuilder(const Formula &formula, Lowering &lowering)
    : formula(formula), lowering(lowering), builder(lowering.builder),
      hasFma(krnl::Target::of(formula.result->tensor.getParentRegion()->getParentOp()).hasFma),
      point(formula.extents.size()), parked(chooseParkedTerm(formula)) {
  for (Size symbol : formula.symbols)
    symbols.push_back(lowering.sizeValue(symbol));
  for (const Term &term : formula.terms) {
    if (term.kind != Kind::Element)
      continue;
    Value buffer = &term == formula.destination ? lowering.allocate(term.tensor)
                                                : lowering.buffer(term.tensor);
    bool isMerged = term.shape.size() != lowering.shapeOf(term.tensor).size();
    buffers[&term] = isMerged ? lowering.view(buffer, term.shape) : buffer;
  }
}

SmallVector<OpFoldResult> TermBuilder::boundsOf(ArrayRef<unsigned> dimensions) {
  return llvm::map_to_vector(
      dimensions, [&](unsigned dimension) { return lowering.bound(formula.extents[dimension]); });
}

krnl::IterateOp TermBuilder::forEachPoint(ArrayRef<unsigned> dimensions,
                                          function_ref<void()> body) {
  return krnl::LoopNest(builder, builder.getLoc(), boundsOf(dimensions))
      .build([&](ValueRange indices) {
        llvm::SaveAndRestore scope(values);
        for (auto [dimension, index] : llvm::zip(dimensions, indices))
          point[dimension] = index;
        body();
      });
}

void TermBuilder::setIndex(AffineExpr dimension, Value index) {
  if (auto variable = dyn_cast<AffineDimExpr>(dimension))
    point[variable.getPosition()] = index;
}

void TermBuilder::storeResult(Value given) {
  llvm::SaveAndRestore scope(values);
  if (given)
    values[formula.given] = given;
  if (!varies(formula.destination, formula.inner))
    return store(valueOf(formula.result));
  hoist(formula.result);
  forEachPoint(formula.inner, [&] { store(valueOf(formula.result)); });
}

void TermBuilder::store(Value value) {
  memref::StoreOp::create(builder, value, bufferOf(formula.destination),
                          indicesOf(formula.destination));
}

/// Builds what the inner loops share before them, reductions above all.
void TermBuilder::hoist(const Term *root) {
  for (const Term *term : unguardedTerms(root))
    if (!varies(term, formula.inner))
      valueOf(term);
}

Value TermBuilder::valueOf(const Term *term) {
  if (!term)
    return nullptr;
  if (Value known = values.lookup(term))
    return known;
  Location outside = builder.getLoc();
  if (term->kind != Kind::Element && term->kind != Kind::Constant)
    builder.setLoc(term->tensor.getLoc());
  Value value;
  if (term == parked && isParked) {
    value = memref::LoadOp::create(builder, bufferOf(formula.destination),
                                   indicesOf(formula.destination));
  } else {
    value = build(term);
    if (term == parked) {
      store(value);
      isParked = true;
    }
  }
  builder.setLoc(outside);
  return values[term] = value;
}

Value TermBuilder::build(const Term *term) {
  switch (term->kind) {
  case Kind::Element:
    return memref::LoadOp::create(builder, bufferOf(term), indicesOf(term));
  case Kind::Constant: {
    auto value = cast<DenseElementsAttr>(constantOf(term->tensor)).getSplatValue<TypedAttr>();
    if (auto integer = dyn_cast<IntegerAttr>(value))
      value = builder.getIntegerAttr(storageType(integer.getType()), integer.getValue());
    return arith::ConstantOp::create(builder, value);
  }
  case Kind::Scalar:
    return buildScalar(
        builder, term->tensor.getDefiningOp(),
        llvm::map_to_vector(term->operands, [&](const Term *operand) { return valueOf(operand); }));
  case Kind::Guarded:
    return buildGuarded(term);
  case Kind::Reduction:
    return buildReduction(term);
  case Kind::Window:
    return buildWindow(term);
  case Kind::Given:
    break;
  }
  llvm_unreachable("storeResult is given this term's value");
}

Value TermBuilder::buildGuarded(const Term *term) {
  Value isInside = arith::ConstantIntOp::create(builder, 1, 1);
  for (auto [index, size] : llvm::zip(indicesOf(term), term->shape))
    isInside = builder.createOrFold<arith::AndIOp>(
        arith::CmpIOp::create(builder, arith::CmpIPredicate::ult, index, lowering.sizeValue(size)),
        isInside);
  auto yielding = [&](const Term *operand) {
    return [this, term, operand](OpBuilder &, Location) {
      llvm::SaveAndRestore scope(values);
      llvm::SaveAndRestore neverParks(parked, static_cast<const Term *>(nullptr));
      TypedAttr zero = builder.getZeroAttr(storageType(getElementTypeOrSelf(term->tensor)));
      scf::YieldOp::create(builder,
                           operand ? valueOf(operand) : arith::ConstantOp::create(builder, zero));
    };
  };
  return scf::IfOp::create(builder, isInside, yielding(term->operands[0]),
                           yielding(term->operands[1]))
      .getResult(0);
}

Value TermBuilder::buildReduction(const Term *term) {
  hoist(term->operands[0]);
  SmallVector<OpFoldResult> zeros(formula.inner.size(), builder.getIndexAttr(0));
  Value total = fold(term, formula.inner, zeros, boundsOf(formula.inner));
  if (!term->tensor.getDefiningOp<ReduceMeanOp>())
    return finishFold(term, total, nullptr);
  return finishFold(term, total, lowering.sizeValue(pointsOf(formula.inner)));
}

Size TermBuilder::pointsOf(ArrayRef<unsigned> dimensions) const {
  Size count = 1;
  for (unsigned dimension : dimensions)
    count = count * formula.extents[dimension];
  return count;
}

Value TermBuilder::buildWindow(const Term *term) {
  Operation *op = term->tensor.getDefiningOp();
  auto average = dyn_cast<ChannelsLastAveragePoolOp>(op);
  auto index = [&](Size size) { return lowering.sizeValue(size); };
  SmallVector<OpFoldResult> lowers(term->cells.size(), builder.getIndexAttr(0));
  SmallVector<OpFoldResult> uppers = boundsOf(term->cells);
  Value count = average ? index(1) : nullptr;
  SmallVector<WindowAxis> axes = *channelsLastWindowOf(op, lowering.shapes);
  for (auto [position, own] : llvm::enumerate(axes)) {
    const WindowAxis &axis = own;
    Value start = indexOf(term->indices[position + 1] * axis.stride);
    // How many of the window's cells lie before `limit` in the padded input.
    auto cellsBefore = [&](Size limit) -> Value {
      Value room = arith::SubIOp::create(builder, index(limit + axis.dilation - 1), start);
      room = arith::MaxSIOp::create(builder, room, index(0));
      room = builder.createOrFold<arith::DivUIOp>(room, index(axis.dilation));
      return arith::MinSIOp::create(builder, room, index(axis.kernel));
    };
    if (axis.mayUnderrun())
      lowers[position] = cellsBefore(axis.padBegin);
    if (axis.mayOverrun())
      uppers[position] = cellsBefore(axis.padBegin + axis.input);
    if (!average)
      continue;
    Value cells =
        average.getCountIncludePad()
            ? cellsBefore(axis.padBegin + axis.input + axis.padEnd)
            : builder.createOrFold<arith::SubIOp>(
                  getValueOrCreateConstantIndexOp(builder, op->getLoc(), uppers[position]),
                  getValueOrCreateConstantIndexOp(builder, op->getLoc(), lowers[position]));
    count = builder.createOrFold<arith::MulIOp>(count, cells);
  }
  return finishFold(term, fold(term, term->cells, lowers, uppers), count);
}

Value TermBuilder::fold(const Term *term, ArrayRef<unsigned> dimensions,
                        ArrayRef<OpFoldResult> lowers, ArrayRef<OpFoldResult> uppers) {
  Location loc = builder.getLoc();
  Type stored = getElementTypeOrSelf(term->tensor);
  arith::AtomicRMWKind combiner = combinerOf(term->tensor.getDefiningOp());
  Type type = combiner == arith::AtomicRMWKind::addf ? summationType(stored, pointsOf(dimensions))
                                                     : arithmeticType(stored);
  auto step = [&](ValueRange indices, ValueRange totals) -> SmallVector<Value> {
    llvm::SaveAndRestore scope(values);
    for (auto [dimension, index] : llvm::zip(dimensions, indices))
      point[dimension] = index;
    SmallVector<Value> factors = llvm::map_to_vector(term->operands, [&](const Term *operand) {
      return buildCast(builder, loc, valueOf(operand), stored, type);
    });
    if (type.isInteger())
      factors[0] = arith::MulIOp::create(builder, factors[0], factors[1]);
    else if (factors.size() == 2 && hasFma)
      return {math::FmaOp::create(builder, factors[0], factors[1], totals[0])};
    else if (factors.size() == 2)
      factors[0] = arith::MulFOp::create(builder, factors[0], factors[1]);
    Value next = arith::getReductionOp(combiner, builder, loc, totals[0], factors[0]);
    // Ordering the two zeros would double the cost of a maximum.
    if (auto maximum = next.getDefiningOp<arith::MaximumFOp>())
      maximum.setFastmath(arith::FastMathFlags::nsz);
    if (auto minimum = next.getDefiningOp<arith::MinimumFOp>())
      minimum.setFastmath(arith::FastMathFlags::nsz);
    return {next};
  };
  return krnl::LoopNest(builder, loc, lowers, uppers)
      .reduce(arith::getIdentityValue(combiner, type, builder, loc), step)
      .front();
}

/// Divides by `count`, if there is one, and rounds to the tensor's type.
Value TermBuilder::finishFold(const Term *term, Value total, Value count) {
  if (count) {
    count = builder.createOrFold<arith::IndexCastOp>(builder.getI64Type(), count);
    total = arith::DivFOp::create(builder, total,
                                  builder.createOrFold<arith::SIToFPOp>(total.getType(), count));
  }
  return buildCast(builder, builder.getLoc(), total, total.getType(),
                   getElementTypeOrSelf(term->tensor));
}

Value TermBuilder::indexOf(AffineExpr expression) {
  return affine::expandAffineExpr(builder, builder.getLoc(), expression, point, symbols);
}

SmallVector<Value> TermBuilder::indicesOf(const Term *term) {
  return llvm::map_to_vector(term->indices, [&](AffineExpr index) { return indexOf(index); });
}

} // namespace stairwell
