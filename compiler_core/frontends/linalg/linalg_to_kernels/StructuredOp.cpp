#include "compiler_core/frontends/linalg/linalg_to_kernels/StructuredOp.h"

#include "compiler_core/support/ir/ElementTypes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace stairwell {
namespace {

using arith::AtomicRMWKind;
using kernel::Dims;
using kernel::Indices;

/// Loops over so few cells would cost more than their terms.
constexpr int64_t mostUnrolledCells = 9;

kernel::Extents checkedExtents(linalg::LinalgOp op, KnownTensors &known) {
  kernel::Extents extents(op.getNumLoops());
  // A formula's sizes come first, so that its reader gets the same values.
  auto operands = llvm::to_vector(llvm::make_pointer_range(op->getOpOperands()));
  std::ranges::sort(operands, {}, [](OpOperand *operand) {
    return std::pair(!operand->get().getDefiningOp<kernel::FormulaOp>(),
                     operand->getOperandNumber());
  });
  for (OpOperand *operand : operands)
    for (auto [index, size] :
         llvm::zip(op.getMatchingIndexingMap(operand).getResults(), known.sizesOf(operand->get())))
      if (std::optional<unsigned> dim = kernel::plainDim(index))
        extents[*dim] = extents[*dim] ? known.requireEqual(extents[*dim], size, op) : size;
  for (OpFoldResult &extent : extents)
    extent = known.size(extent);

  for (OpOperand *operand : op.hasDynamicShape() ? ArrayRef(operands) : ArrayRef<OpOperand *>())
    for (auto [index, size] : llvm::zip(op.getMatchingIndexingMap(operand).getResults(),
                                        known.sizesOf(operand->get()))) {
      if (kernel::plainDim(index))
        continue;
      kernel::Symbols symbols;
      Indices lowest, highest;
      for (auto [dim, extent] : llvm::enumerate(extents)) {
        lowest.push_back(getAffineConstantExpr(0, op.getContext()));
        highest.push_back(symbols.of(extent) - 1);
        if (kernel::strideOf(index, dim) < 0)
          std::swap(lowest.back(), highest.back());
      }
      AffineExpr room = symbols.of(size) - 1 - index.replaceDims(highest);
      KnownTensors::requireNotNegative(index.replaceDims(lowest), symbols, op);
      KnownTensors::requireNotNegative(room, symbols, op);
    }
  return extents;
}

bool isIdentity(OpFoldResult scalar, AtomicRMWKind kind) {
  auto constant = dyn_cast_if_present<TypedAttr>(dyn_cast_if_present<Attribute>(scalar));
  if (!constant)
    return false;
  OpBuilder builder(constant.getContext());
  return constant ==
         arith::getIdentityValueAttr(kind, constant.getType(), builder, builder.getUnknownLoc());
}

} // namespace

std::string labelOf(Operation *scalarOp) {
  StringRef name = scalarOp->getName().stripDialect();
  if (isa<CastOpInterface>(scalarOp))
    name = "cast";
  else if (isa<kernel::GuardOp>(scalarOp))
    name = "select";
  else if (isa<arith::ArithDialect>(scalarOp->getDialect()) &&
           !isa<arith::SelectOp, arith::ConstantOp>(scalarOp))
    (void)(name.consume_back("si") || name.consume_back("ui") || name.consume_back("i") ||
           name.consume_back("f"));
  return llvm::convertToCamelFromSnakeCase(name, /*capitalizeFirst=*/true);
}

StructuredOp::StructuredOp(linalg::LinalgOp op, KnownTensors &known, OpBuilder &outside)
    : op(op), outside(outside), nest(op.getLoc(), checkedExtents(op, known), known) {
  for (OpOperand &operand : op->getOpOperands())
    accesses.push_back(nest.locate(operand.get(), indicesOf(operand)));
}

Indices StructuredOp::indicesOf(OpOperand &operand) const {
  return llvm::map_to_vector<4>(linalg::LinalgOp(op).getMatchingIndexingMap(&operand).getResults(),
                                [&](AffineExpr index) { return index.replaceDims(nest.loops()); });
}

bool StructuredOp::isFolded(unsigned loop) const {
  return linalg::LinalgOp(op).getIteratorTypesArray()[loop] == utils::IteratorType::reduction;
}

bool StructuredOp::slides(AffineExpr index) const {
  std::array<bool, 2> uses{};
  for (unsigned loop : llvm::seq<unsigned>(nest.extents.size()))
    uses[isFolded(loop)] |= index && index.isFunctionOfDim(loop);
  return uses[0] && uses[1];
}

Payload StructuredOp::payload() {
  return {*op.getBlock(), nest,
          [this](unsigned argument) { return nest.element(accesses[argument]); }};
}

OpOperand *StructuredOp::soleSourceOf(Value value) {
  OpOperand *source = nullptr;
  for (Value part : ingredientsOf(value, *op.getBlock())) {
    auto argument = dyn_cast<BlockArgument>(part);
    if (argument && argument.getOwner() == op.getBlock() &&
        accesses[argument.getArgNumber()].tensor) {
      if (std::exchange(source, op.getMatchingOpOperand(argument)))
        return nullptr;
    } else if (isa_and_present<linalg::IndexOp>(part.getDefiningOp())) {
      return nullptr;
    }
  }
  return source;
}

StructuredOp::Operand StructuredOp::withoutPadding(OpOperand &operand, AtomicRMWKind kind) {
  Operand whole{operand.get(), indicesOf(operand)};
  auto padding = nest.known.paddings.find(operand.get());
  if (padding == nest.known.paddings.end() || !isIdentity(padding->second.filling, kind))
    return whole;
  Operand inner{padding->second.source, {}};
  for (auto [index, before, size, padded] :
       llvm::zip(whole.indices, padding->second.before, nest.known.sizesOf(inner.tensor),
                 nest.known.sizesOf(whole.tensor))) {
    inner.indices.push_back(index - nest.symbols.of(before));
    if (isEqualConstantIntOrValue(size, padded) && isZeroInteger(before))
      continue;
    if (!slides(index))
      return whole;
    inner.checks.indices.push_back(inner.indices.back());
    inner.checks.sizes.push_back(size);
  }
  return inner;
}

SmallVector<Value> StructuredOp::asElementwise() {
  SmallVector<Access> read;
  for (OpOperand &operand : op->getOpOperands())
    if (op.payloadUsesValueFromOperand(&operand) &&
        !accesses[operand.getOperandNumber()].isConstant())
      read.push_back(accesses[operand.getOperandNumber()]);
  ValueRange yielded = op.getBlock()->getTerminator()->getOperands();
  bool onlyMoves = llvm::all_of(yielded, llvm::IsaPred<BlockArgument>);
  nest.begin(
      nest.orderFor(onlyMoves ? ArrayRef<Access>() : read, indicesOf(*op.getDpsInitOperand(0))));
  Payload compute = payload();
  SmallVector<Nest::Result> results;
  for (auto [value, init] : llvm::zip(yielded, op.getDpsInitsMutable()))
    results.push_back({compute(value), indicesOf(init), init.get().getType()});
  Operation *last = results.front().element.getDefiningOp();
  while (isa_and_present<arith::TruncFOp>(last) &&
         !yielded.front().getDefiningOp<arith::TruncFOp>())
    last = last->getOperand(0).getDefiningOp();
  bool isFill = !last || last->getBlock() != nest.getBlock() || isa<arith::ConstantOp>(last);
  return nest.give(results,
                   isFill                      ? "Fill"
                   : isa<kernel::ReadOp>(last) ? "Copy"
                                               : labelOf(last),
                   outside);
}

SmallVector<Value> StructuredOp::give(ArrayRef<Accumulation> accumulations, ArrayRef<Value> totals,
                                      StringRef label) {
  SmallVector<Nest::Result> results;
  for (auto [each, folded] : llvm::zip(accumulations, totals)) {
    Value total = folded;
    if (const Access &start = accesses[each.init->getOperandNumber()];
        !isIdentity(start.scalar, each.kind))
      total = arith::getReductionOp(each.kind, nest, nest.getLoc(),
                                    asFloat(nest.element(start), total.getType(), nest), total);
    results.push_back({asFloat(total, each.term.getType(), nest), indicesOf(*each.init),
                       each.init->get().getType()});
  }
  SmallVector<Value> all(op->getNumResults());
  for (auto [each, tensor] : llvm::zip(accumulations, nest.give(results, label, outside)))
    all[op.getTiedOpResult(each.init).getResultNumber()] = tensor;
  return all;
}

SmallVector<Value> StructuredOp::asFolds(ArrayRef<Accumulation> accumulations) {
  const Accumulation &first = accumulations.front();
  // Padding is left out where it is the term itself, or a factor of it in a sum.
  Operation *product = first.term.getDefiningOp();
  bool sumsProducts =
      (first.kind == AtomicRMWKind::addf && isa_and_present<arith::MulFOp>(product)) ||
      (first.kind == AtomicRMWKind::addi && isa_and_present<arith::MulIOp>(product));
  auto image = dyn_cast<BlockArgument>(sumsProducts ? product->getOperand(0) : first.term);
  kernel::Place checks;
  if (image && image.getOwner() == op.getBlock() && accumulations.size() == 1) {
    Operand inner = withoutPadding(*op.getMatchingOpOperand(image), first.kind);
    Access located = nest.locate(inner.tensor, inner.indices);
    // Along the lanes of a vector, all must have the same cells.
    if (located.tensor && !slides(located.denseIndex()))
      std::tie(accesses[image.getArgNumber()], checks) = std::pair(located, inner.checks);
  }

  Dims order =
      nest.orderFor(ArrayRef(accesses).drop_back(op.getNumDpsInits()), indicesOf(*first.init));
  auto isFoldedLoop = [&](unsigned loop) { return isFolded(loop); };
  Dims cells = llvm::filter_to_vector<4>(order, isFoldedLoop);
  auto [sizes, dynamic] = decomposeMixedValues(
      llvm::map_to_vector(cells, [&](unsigned loop) { return nest.extents[loop]; }));
  int64_t count = dynamic.empty() ? llvm::product_of(sizes) : ShapedType::kDynamic;
  bool isWindow = llvm::any_of(accesses, [&](const Access &access) {
    return llvm::any_of(access.place.indices, [&](AffineExpr index) { return slides(index); });
  });
  bool isUnrolled =
      cells.empty() ||
      (dynamic.empty() && count <= mostUnrolledCells && checks.indices.empty() &&
       llvm::any_of(accesses, [&](const Access &access) { return slides(access.denseIndex()); }));
  if (isUnrolled)
    llvm::erase_if(order, isFoldedLoop);
  nest.begin(order);

  auto termOf = [&](const Accumulation &each, Payload &compute) {
    Type type = each.term.getType();
    Value term = compute(each.term);
    if (auto factors = term.getDefiningOp<arith::MulFOp>();
        factors && each.kind == AtomicRMWKind::addf && factors->getBlock() == nest.getBlock())
      factors.setFastmath(factors.getFastmath() | arith::FastMathFlags::contract);
    return asFloat(
        term, each.kind == AtomicRMWKind::addf ? summationType(type, count) : arithmeticType(type),
        nest);
  };
  SmallVector<Value> totals(accumulations.size());
  if (isUnrolled) {
    for (int64_t cell = 0; cell < count; ++cell) {
      for (auto [loop, at] : llvm::zip(cells, delinearize(cell, computeStrides(sizes))))
        nest.dims[loop] = nest.getAffineConstantExpr(at);
      Payload compute = payload();
      for (auto [each, total] : llvm::zip(accumulations, totals)) {
        Value term = termOf(each, compute);
        total = total ? arith::getReductionOp(each.kind, nest, nest.getLoc(), total, term) : term;
        if (cell > 0 && isa<arith::MaximumFOp, arith::MinimumFOp>(total.getDefiningOp()))
          total.getDefiningOp()->setAttr(
              "fastmath",
              arith::FastMathFlagsAttr::get(op.getContext(), arith::FastMathFlags::nsz));
      }
    }
  } else {
    Payload compute = payload();
    auto terms = llvm::map_to_vector(
        accumulations, [&](const Accumulation &each) { return termOf(each, compute); });
    auto over =
        nest.dimensions(llvm::map_to_vector(cells, [&](unsigned loop) { return nest.dims[loop]; }));
    Value where = checks.indices.empty() ? nullptr : nest.inside(nest.placed(checks));
    // Those of one kind share a pass over the terms.
    for (auto [position, each] : llvm::enumerate(accumulations)) {
      auto alike =
          llvm::filter_to_vector(llvm::seq(terms.size()), [&, kind = each.kind](size_t other) {
            return accumulations[other].kind == kind;
          });
      if (alike.front() != position)
        continue;
      auto own = llvm::map_to_vector(alike, [&](size_t other) { return terms[other]; });
      auto fold =
          kernel::FoldOp::create(nest, ValueRange(own).getTypes(), each.kind, own, over, where);
      for (auto [other, total] : llvm::zip(alike, fold.getResults()))
        totals[other] = total;
    }
  }
  Operation *combiner = op.getBlock()
                            ->getTerminator()
                            ->getOperand(op.getTiedOpResult(first.init).getResultNumber())
                            .getDefiningOp();
  return give(accumulations, totals,
              sumsProducts ? isWindow ? "Conv" : "Dot"
                           : (isWindow ? "Pool" : "Reduce") + labelOf(combiner));
}

} // namespace stairwell
