// What an attention's scores read for each query and key.

#include "compiler_core/kernel/ir/Attention.h"
#include "compiler_core/kernel/ir/FormulaBuilder.h"
#include "compiler_core/kernel/transforms/fusion/Rules.h"
#include "compiler_core/support/ir/Reasons.h"

#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

/// Each is paid for every score of every head.
constexpr unsigned mostMaskOps = 48;

Place withoutUnitAxes(const Place &place) {
  Place kept;
  for (auto [index, size] : llvm::zip(place.indices, place.sizes))
    if (!isOneInteger(size)) {
      kept.indices.push_back(index);
      kept.sizes.push_back(size);
    }
  return kept;
}

/// Builds an element of a mask from what it is made of, if that is only vectors along the queries
/// or along the keys.
struct MaskBuilder {
  /// Null if it is not.
  Value element(Value tensor, const Place &place) {
    if (!place.uses(attention.query) || !place.uses(attention.key))
      return body.read(tensor, place);
    while (tensor.getDefiningOp() && roleOf(tensor.getDefiningOp()) == Role::Views)
      tensor = tensor.getDefiningOp()->getOperand(0);
    auto op = tensor.getDefiningOp<FormulaOp>();
    if (!op || op.getNumResults() != 1 || (size += scalarOpsIn(op)) > mostMaskOps)
      return nullptr;
    Formula producer(op);
    Place wanted = withoutUnitAxes(place), written = withoutUnitAxes(producer.resultPlace());
    if (anchorOf(producer) != Anchor::None ||
        !isEqualConstantIntOrValueArray(wanted.sizes, written.sizes))
      return nullptr;
    Indices dims(op.getNumDims(), body.getAffineConstantExpr(0));
    for (auto [own, given] : llvm::zip(written.indices, wanted.indices)) {
      std::optional<unsigned> dim = plainDim(own);
      if (!dim)
        return nullptr;
      dims[*dim] = given;
    }
    IRMapping known;
    for (ReadOp read : op.getBody().getOps<ReadOp>()) {
      Value part =
          element(read.getTensor(), body.translate(producer.placeOf(read), producer, dims));
      if (!part)
        return nullptr;
      known.map(read.getResult(), part);
    }
    return body.copy(op.getYielded(), producer, dims, known).front();
  }

  BodyBuilder body;
  const Attention &attention;
  Roles roleOf;
  unsigned size = 0;
};

void eraseUnread(Value tensor, Roles roleOf, PatternRewriter &rewriter) {
  SetVector<Value> doubtful;
  for (doubtful.insert(tensor); !doubtful.empty();) {
    Operation *op = doubtful.pop_back_val().getDefiningOp();
    if (!op || (!isa<FormulaOp>(op) && roleOf(op) != Role::Views) || !isOpTriviallyDead(op))
      continue;
    op->walk([&](Operation *part) {
      if (isa<ReadOp>(part) || roleOf(part) == Role::Views)
        doubtful.insert(part->getOperand(0));
    });
    rewriter.eraseOp(op);
  }
}

} // namespace

void computeMasks(FormulaOp op, Roles roleOf, PatternRewriter &rewriter) {
  Formula formula(op);
  Attention attention = llvm::cantFail(Attention::of(formula));
  for (Value part : formula.partsOf(attention.score, /*entersGuards=*/false)) {
    auto read = part.getDefiningOp<ReadOp>();
    if (!read || !formula.placeOf(read).uses(attention.query) ||
        !formula.placeOf(read).uses(attention.key))
      continue;
    MaskBuilder mask{BodyBuilder(read), attention, roleOf};
    mask.body.symbols = formula.symbols;
    if (Value computed = mask.element(read.getTensor(), formula.placeOf(read))) {
      Reasons(op.getLoc(), fusionTopic, op.getLabel())
          .chose("it computes its mask for each score, in place of reading {0}",
                 sizeInWords(read.getTensor().getType()));
      rewriter.replaceAllUsesWith(read, computed);
    }
  }
  for (Operation *member : llvm::to_vector(llvm::make_pointer_range(llvm::reverse(op.getBody()))))
    if (isOpTriviallyDead(member)) {
      Value tensor = isa<ReadOp>(member) ? member->getOperand(0) : nullptr;
      rewriter.eraseOp(member);
      if (tensor)
        eraseUnread(tensor, roleOf, rewriter);
    }
}

/// Lanes hold queries, so a mask is read from a copy that has those last.
void transposeMasks(FormulaOp op, PatternRewriter &rewriter) {
  Formula formula(op);
  Attention attention = llvm::cantFail(Attention::of(formula));
  AffineExpr query = rewriter.getAffineDimExpr(attention.query);
  for (Value part : formula.partsOf(attention.score, /*entersGuards=*/false)) {
    auto read = part.getDefiningOp<ReadOp>();
    if (!read)
      continue;
    Place place = formula.placeOf(read);
    size_t axis = llvm::find(place.indices, query) - place.indices.begin();
    if (axis + 1 >= place.indices.size() || !formula.varies(part, attention.key))
      continue;
    FormulaBuilder copy(op.getLoc());
    std::swap(place.sizes[axis], place.sizes.back());
    Place to = copy.addAxes(place.sizes), from = to;
    std::swap(from.sizes[axis], from.sizes.back());
    std::swap(from.indices[axis], from.indices.back());
    copy.addResult(copy.read(read.getTensor(), from), to.indices,
                   getElementTypeOrSelf(read.getTensor()));
    rewriter.setInsertionPoint(op);
    Value transposed = copy.finish(rewriter, "TransposeMask").getResult(0);

    std::swap(place.indices[axis], place.indices.back());
    BodyBuilder body(read);
    body.symbols = formula.symbols;
    rewriter.replaceOp(read, body.read(transposed, place));
  }
}

} // namespace stairwell::kernel
