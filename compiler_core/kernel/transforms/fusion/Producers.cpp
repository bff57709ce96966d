#include "compiler_core/kernel/ir/Attention.h"
#include "compiler_core/kernel/ir/FormulaBuilder.h"
#include "compiler_core/kernel/ir/Product.h"
#include "compiler_core/kernel/ir/Schedule.h"
#include "compiler_core/kernel/transforms/fusion/Fusion.h"
#include "compiler_core/kernel/transforms/fusion/Rules.h"
#include "compiler_core/support/ir/Reasons.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

/// A product reads along its left operand's last axis many times, so that axis must be dense or
/// short; and its padding must stay at the edges of a tensor.
Obstacle obstacleToProduct(const Formula &producer, ReadOp read, const Formula &reader) {
  constexpr int64_t shortAxis = 16;
  auto product = llvm::expectedToOptional(Product::of(reader));
  if (!product || read != product->left || read == product->right)
    return "a product packs it first";
  ReadOp source = onlyReadOf(producer.op);
  if (!source)
    return "a product would compute it again for each tile of columns";
  const Place &from = producer.placeOf(source), &to = producer.resultPlace();
  std::optional<unsigned> last = to.indices.empty() ? std::nullopt : plainDim(to.indices.back());
  if (last && from.uses(*last) && !from.indices.back().isFunctionOfDim(*last) &&
      getConstantIntValue(to.sizes.back()).value_or(shortAxis) >= shortAxis)
    return "a product would read it across its rows";
  for (unsigned axis : product->paddedAxes) {
    const AffineExpr *same = llvm::find(from.indices, to.indices[axis]);
    if (!plainDim(to.indices[axis]) || same == from.indices.end() ||
        !isEqualConstantIntOrValue(from.sizes[same - from.indices.begin()],
                                   reader.placeOf(read).sizes[axis]))
      return "a convolution pads it first";
  }
  return nullptr;
}

/// Queries are copied once. Keys and values are read in place, for each tile of queries.
Obstacle obstacleToAttention(const Formula &producer, ReadOp read, Attention attention,
                             const Formula &reader) {
  Value element = producer.op.getYielded().front();
  if (read == attention.values || read == attention.keys.read) {
    std::optional<ScaledRead> source = ScaledRead::of(element);
    bool takesScale = read != attention.values && !attention.keys.scale;
    return source && (takesScale || !source->scale)
               ? nullptr
               : "attention would compute it again for each tile of queries";
  }
  auto isUsed = [&](unsigned dim) { return reader.placeOf(read).uses(dim); };
  return isUsed(attention.depth) && isUsed(attention.query) && llvm::all_of(attention.batch, isUsed)
             ? nullptr
             : "attention reads its masks from memory";
}

bool dividesIndices(const Formula &formula) {
  return llvm::any_of(formula.allPlaces(), [&](const Place *place) {
    return llvm::any_of(place->indices, [](AffineExpr index) {
      return index
          .walk([](AffineExpr part) {
            return llvm::is_contained({AffineExprKind::FloorDiv, AffineExprKind::Mod},
                                      part.getKind())
                       ? WalkResult::interrupt()
                       : WalkResult::advance();
          })
          .wasInterrupted();
    });
  });
}

Obstacle obstacleToInlining(const Formula &producer, ArrayRef<ReadOp> reads,
                            const Formula &reader) {
  const Place &place = reader.placeOf(reads.front());
  if (llvm::any_of(reads,
                   [&](ReadOp read) { return reader.placeOf(read).indices != place.indices; }))
    return "its reader takes several of its elements at once";
  auto isFolded = [&](unsigned dim) { return place.uses(dim); };
  Anchor anchor = anchorOf(reader);
  const Indices &written = reader.resultPlace().indices;
  const bool transposes = anchor == Anchor::None && !written.empty() && !place.indices.empty() &&
                          plainDim(written.back()) &&
                          !place.indices.back().isFunctionOfDim(*plainDim(written.back()));
  if ((anchor == Anchor::Product || transposes) && dividesIndices(producer))
    return "its reader works on tiles, which need evenly spaced rows";
  if (anchor == Anchor::Product && llvm::any_of(reader.inner, isFolded)) {
    std::optional<Attention> attention = llvm::expectedToOptional(Attention::of(reader));
    if (attention && reads.size() > 1)
      return "attention reads it in several parts";
    return attention ? obstacleToAttention(producer, reads.front(), *attention, reader)
                     : obstacleToProduct(producer, reads.front(), reader);
  }
  if (anchor == Anchor::Window && llvm::any_of(reader.inner, isFolded))
    return "each window that holds an element would compute it again";
  auto movesOn = [&](unsigned dim) {
    return isOneInteger(reader.extents[dim]) ||
           (place.uses(dim) && llvm::all_of(place.indices, [&](AffineExpr index) {
              return strideOf(index, dim).has_value();
            }));
  };
  bool isReadOnce = llvm::all_of(reader.outer, movesOn) &&
                    (llvm::none_of(reader.inner, isFolded) || llvm::all_of(reader.inner, movesOn));
  return isReadOnce ? nullptr : "it is broadcast, so each element would be computed again";
}

/// A block of another tensor, which any reader reaches there as fast as in a copy.
bool isSlice(const Formula &producer) {
  ReadOp source = onlyReadOf(producer.op);
  const Indices &own = producer.resultPlace().indices;
  return source &&
         llvm::equal(producer.placeOf(source).indices, own, [&](AffineExpr a, AffineExpr b) {
           return isa<AffineConstantExpr>(simplifyAffineExpr(a - b, producer.extents.size(),
                                                             producer.symbols.values().size()));
         });
}

/// Puts `reads`, which are of one reader, in order.
Obstacle obstacleToReader(const Formula &producer, MutableArrayRef<ReadOp> reads) {
  FormulaOp op = producer.op;
  auto into = cast<FormulaOp>(reads.front()->getParentOp());
  if (isKeptApart(op, into))
    return forbidden;
  if (scalarOpsIn(op) + scalarOpsIn(into) > mostScalarOps)
    return tooManyOps;
  llvm::sort(reads, [](ReadOp a, ReadOp b) { return a->isBeforeInBlock(b); });
  return obstacleToInlining(producer, reads, Formula(into));
}

/// `reads` gets those of its result, in order. Of a slice, those of one of its readers.
Obstacle findReads(const Formula &producer, SmallVectorImpl<ReadOp> &reads) {
  FormulaOp op = producer.op;
  if (llvm::any_of(producer.resultPlace().indices,
                   [](AffineExpr index) { return !plainDim(index) && index != 0; }))
    return "it writes several dimensions as one axis";
  llvm::MapVector<Block *, SmallVector<ReadOp>> readers;
  for (Operation *user : op->getUsers()) {
    if (!isa<ReadOp>(user) || user->getParentOp()->getBlock() != op->getBlock())
      return "its result is needed in memory";
    readers[user->getBlock()].push_back(cast<ReadOp>(user));
    if (readers.size() > 1 && !isSlice(producer))
      return "several kernels read its result, and each would compute it again";
  }
  for (SmallVector<ReadOp> &own : llvm::make_second_range(readers)) {
    if (Obstacle obstacle = obstacleToReader(producer, own))
      return obstacle;
    reads.assign(own);
  }
  return nullptr;
}

struct FuseProducer : OpRewritePattern<FormulaOp> {
  using Base::Base;

  LogicalResult matchAndRewrite(FormulaOp op, PatternRewriter &rewriter) const override {
    if (op.getNumResults() != 1 || op->use_empty())
      return failure();
    Formula producer(op);
    SmallVector<ReadOp> reads;
    if (anchorOf(producer) != Anchor::None || findReads(producer, reads))
      return failure();
    auto into = cast<FormulaOp>(reads.front()->getParentOp());
    Formula reader(into);
    if (Reasons why{op.getLoc(), fusionTopic, op.getLabel()})
      why.chose("it is computed where {0} reads it, so its result of {1} is never stored",
                into.getLabel(), sizeInWords(op.getResult(0).getType()));

    Indices dims(op.getNumDims(), rewriter.getAffineConstantExpr(0));
    for (auto [own, given] :
         llvm::zip(producer.resultPlace().indices, reader.placeOf(reads.front()).indices))
      if (std::optional<unsigned> dim = plainDim(own))
        dims[*dim] = given;
    rewriter.modifyOpInPlace(into, [&] {
      BodyBuilder builder(reads.front());
      builder.symbols = reader.symbols;
      Value scalar = builder.copy(op.getYielded(), producer, dims).front();
      for (ReadOp read : reads)
        rewriter.replaceOp(read, scalar);
      into->setLoc(fusedLocation({op, into}));
      into.setLabel(joinLabels({op.getLabel(), into.getLabel()}));
      keepAnchorsSchedule(into, into.getScheduleAttr());
    });
    if (op->use_empty())
      rewriter.eraseOp(op);
    else
      (void)matchAndRewrite(op, rewriter);
    return success();
  }
};

} // namespace

Obstacle obstacleToMoving(FormulaOp producer) {
  SmallVector<ReadOp> reads;
  Obstacle obstacle = findReads(Formula(producer), reads);
  return obstacle ? obstacle : "several formulas read its result when its turn came";
}

void fuseProducers(ArrayRef<FormulaOp> producers) {
  if (producers.empty())
    return;
  RewritePatternSet patterns(producers.front()->getContext());
  patterns.add<FuseProducer>(patterns.getContext());
  applyInOrder(llvm::to_vector(llvm::reverse(producers)), std::move(patterns));
}

} // namespace stairwell::kernel
