#include "compiler_core/kernel/transforms/Packing.h"

#include "compiler_core/kernel/ir/FormulaBuilder.h"
#include "compiler_core/kernel/transforms/Panels.h"
#include "compiler_core/kernel/transforms/fusion/Fusion.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

/// With the scalars that only it is made of, and the tensors that only they read.
void eraseIfUnused(Value scalar, RewriterBase &rewriter) {
  Block *body = scalar.getParentBlock();
  SetVector<Operation *> doubtful;
  if (Operation *op = scalar.getDefiningOp())
    doubtful.insert(op);
  while (!doubtful.empty()) {
    Operation *op = doubtful.pop_back_val();
    if (!isOpTriviallyDead(op))
      continue;
    for (Value operand : op->getOperands())
      if (op->getBlock() == body && isa<OpResult>(operand) &&
          (operand.getParentBlock() == body || isa<TensorType>(operand.getType())))
        doubtful.insert(operand.getDefiningOp());
    rewriter.eraseOp(op);
  }
}

/// Packs each read of a computed right operand as it is stored. False unless all are constants.
bool packCoded(const Product &product, const Formula &formula, int64_t width,
               ImplicitLocOpBuilder &outside, RewriterBase &rewriter) {
  auto constants = llvm::map_to_vector(
      product.coded, [&](ReadOp read) { return StridedConstant::of(read, product, formula); });
  if (!llvm::all_of(constants, [](auto &constant) { return constant.has_value(); }))
    return false;
  for (auto [read, constant] : llvm::zip(product.coded, constants)) {
    Value panels = packPanels(outside, *constant, 0, width);
    Indices indices = product.panelIndices(width, product.depthOf(read, formula), formula);
    rewriter.replaceOp(read, BodyBuilder(read).read(panels, {indices, staticSizesOf(panels)}));
  }
  return true;
}

/// Copies the left operand into a tensor that holds its padding too.
FormulaOp pad(const Product &product, const Formula &formula, ImplicitLocOpBuilder &outside,
              RewriterBase &rewriter) {
  DotOp dot = product.dot;
  ReadOp left = product.left;
  Symbols symbols = formula.symbols;
  Indices origin(formula.extents.size(), outside.getAffineConstantExpr(0)), corner;
  for (OpFoldResult extent : formula.extents)
    corner.push_back(symbols.of(extent) - 1);

  Place padded = formula.placeOf(left);
  Indices shifts(padded.indices.size(), origin.front());
  for (unsigned axis : product.paddedAxes) {
    shifts[axis] = padded.indices[axis].replaceDims(origin);
    padded.indices[axis] = simplifyAffineExpr(padded.indices[axis] - shifts[axis], origin.size(),
                                              symbols.values().size());
    padded.sizes[axis] =
        computeSize(outside, padded.indices[axis].replaceDims(corner) + 1, symbols);
  }

  FormulaBuilder copy(outside.getLoc());
  copy.symbols = symbols;
  Place to = copy.addAxes(padded.sizes), from{to.indices, formula.placeOf(left).sizes}, checks;
  for (unsigned axis : product.paddedAxes) {
    checks.indices.push_back(from.indices[axis] = from.indices[axis] + shifts[axis]);
    checks.sizes.push_back(from.sizes[axis]);
  }
  copy.addResult(copy.within(checks, copy.read(left.getTensor(), from)), to.indices,
                 getElementTypeOrSelf(left.getTensor()));
  FormulaOp copied = copy.finish(outside, "Pad");

  BodyBuilder body(dot);
  body.symbols = symbols;
  Value where = dot.getWhere();
  dot.getLeftMutable().assign(body.read(copied.getResult(0), padded));
  dot.getWhereMutable().clear();
  eraseIfUnused(where, rewriter);
  eraseIfUnused(left, rewriter);
  return copied;
}

/// A kernel that packs `element`, which is the right operand, as the model runs.
FormulaOp packAtRunTime(const Product &product, const Formula &formula, Value element,
                        int64_t width, ImplicitLocOpBuilder &outside) {
  OpFoldResult columns = formula.extents[product.column];
  FormulaBuilder copy(outside.getLoc());
  Indices dims(formula.extents.size(), copy.getAffineConstantExpr(0)), to;
  for (unsigned dim : product.batch)
    to.push_back(dims[dim] = copy.addAxis(formula.extents[dim]));
  AffineExpr panel =
      copy.addAxis(computeSize(outside, copy.symbols.of(columns).ceilDiv(width), copy.symbols));
  for (unsigned dim : product.depth)
    dims[dim] = copy.addAxis(formula.extents[dim]);
  AffineExpr lane = copy.addDim(copy.getIndexAttr(width));
  dims[product.column] = panel * width + lane;
  to.append({panel, product.panelIndices(width, formula)[1].replaceDims(dims), lane});

  Value value = copy.copy(element, formula, dims).front();
  if (int64_t known = constantOf(columns); ShapedType::isDynamic(known) || known % width != 0)
    value = copy.within({{dims[product.column]}, {columns}}, value);
  copy.addResult(value, to);
  return copy.finish(outside, "PackColumns");
}

struct PackProduct : OpRewritePattern<FormulaOp> {
  PackProduct(MLIRContext *context, Packing &packing) : Base(context), packing(packing) {}

  LogicalResult matchAndRewrite(FormulaOp op, PatternRewriter &rewriter) const override {
    Schedule schedule = Schedule::of(op.getScheduleAttr());
    if (!schedule.isProduct() || llvm::cantFail(Product::of(Formula(op))).panelWidth)
      return failure();
    ImplicitLocOpBuilder outside(Formula(op).folds.front()->getLoc(), rewriter);
    rewriter.modifyOpInPlace(op, [&] {
      if (Formula formula(op); Range::of(formula.folds.front())->where)
        packing.copies.push_back(
            pad(llvm::cantFail(Product::of(formula)), formula, outside, rewriter));
      packRight(Formula(op), schedule, outside, rewriter);
    });
    return success();
  }

  void packRight(const Formula &formula, const Schedule &schedule, ImplicitLocOpBuilder &outside,
                 RewriterBase &rewriter) const {
    Product product = llvm::cantFail(Product::of(formula));
    int64_t width = schedule.tile[1];
    if (!product.coded.empty() && packCoded(product, formula, width, outside, rewriter))
      return;
    bool staysAsStored =
        product.coded.empty() &&
        Microkernel::named(schedule.microkernel)->right(getContext()) == product.right.getType();
    if (auto known = staysAsStored ? StridedConstant::ofRight(product, formula) : std::nullopt) {
      Value panels = packPanels(outside, *known, product.batch.size(), width);
      return usePanels(product, formula, panels, staticSizesOf(panels), rewriter);
    }
    FormulaOp copy = packAtRunTime(
        product, formula, staysAsStored ? product.right : product.dot.getRight(), width, outside);
    packing.copies.push_back(copy);
    usePanels(product, formula, copy.getResult(0), sizesOf(copy), rewriter);
  }

  Packing &packing;
};

} // namespace

OpFoldResult computeSize(ImplicitLocOpBuilder &builder, AffineExpr expression,
                         const Symbols &symbols) {
  return affine::makeComposedFoldedAffineApply(
      builder, builder.getLoc(), AffineMap::get(0, symbols.values().size(), expression),
      llvm::to_vector_of<OpFoldResult>(symbols.values()));
}

Extents staticSizesOf(Value tensor) {
  return getAsIndexOpFoldResult(tensor.getContext(), cast<ShapedType>(tensor.getType()).getShape());
}

void usePanels(const Product &product, const Formula &formula, Value panels, const Extents &sizes,
               RewriterBase &rewriter) {
  DotOp dot = product.dot;
  BodyBuilder body(dot);
  Place place{.sizes = sizes};
  for (unsigned dim : product.batch)
    place.indices.push_back(body.getAffineDimExpr(dim));
  place.indices.append(product.panelIndices(constantOf(sizes.back()), formula));
  Value before = dot.getRight(), element = body.read(panels, place);
  if (element.getType() != dot.getType())
    element = arith::ExtFOp::create(body, dot.getType(), element);
  dot.getRightMutable().assign(element);
  eraseIfUnused(before, rewriter);
}

LogicalResult packOperands(Operation *module, bool allowsWinograd) {
  Packing packing{Scheduler(module, allowsWinograd)};
  SmallVector<FormulaOp> products = formulasIn(module);
  for (FormulaOp op : products)
    packing.scheduler.notice(op);
  llvm::erase_if(products, [](FormulaOp op) { return op.getBody().getOps<DotOp>().empty(); });
  for (FormulaOp op : products) {
    ScheduleAttr given = op.getScheduleAttr();
    bool needsAnother = !given || (given.getAlgorithm() == Algorithm::Winograd && !allowsWinograd);
    if (needsAnother && failed(packing.scheduler.schedule(op)))
      return failure();
  }

  RewritePatternSet patterns(module->getContext());
  patterns.add<PackProduct>(module->getContext(), packing);
  addWinogradPattern(patterns, packing);
  applyInOrder(products, std::move(patterns));

  SetVector<FormulaOp> producers;
  for (FormulaOp copy : packing.copies)
    for (ReadOp read : copy.getBody().getOps<ReadOp>())
      if (auto producer = read.getTensor().getDefiningOp<FormulaOp>())
        producers.insert(producer);
  fuseProducers(producers.getArrayRef());
  for (FormulaOp copy : packing.copies)
    packing.hasFailed |= failed(packing.scheduler.schedule(copy));
  packing.scheduler.retireOverrides(module);
  return failure(packing.hasFailed);
}

} // namespace stairwell::kernel
