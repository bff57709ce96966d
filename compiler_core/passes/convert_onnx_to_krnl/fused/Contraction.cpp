#include "compiler_core/dialects/krnl/ContractionOps.h"
#include "compiler_core/dialects/onnx/TunedOps.h"
#include "compiler_core/passes/convert_onnx_to_krnl/fused/Kernels.h"
#include "compiler_core/passes/convert_onnx_to_krnl/fused/TermBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;
using namespace stairwell::onnx;

namespace stairwell {
namespace {

/// Which of a formula's dimensions play which part in a contraction.
struct Contraction {
  SmallVector<unsigned> batch, rows, depth;
  Size columns;
  Indices left, right;
  /// Whether the last batch dimension counts groups of the result's channels.
  bool isGrouped = false;
};

void appendDimensions(SmallVectorImpl<unsigned> &dimensions, ArrayRef<AffineExpr> indices) {
  for (AffineExpr index : indices)
    if (auto dimension = dyn_cast<AffineDimExpr>(index))
      dimensions.push_back(dimension.getPosition());
}

AffineExpr addDepth(Formula &formula, Contraction &contraction, Size extent) {
  contraction.depth.push_back(formula.extents.size());
  return formula.addDimension(extent);
}

Contraction describe(PackedMatMulOp op, Formula &formula, Shapes &shapes) {
  ArrayRef<AffineExpr> output = formula.given->indices;
  ArrayRef<Size> shape = shapes.shapeOf(op.getOutput());
  ArrayRef<Size> left = shapes.shapeOf(op.getA());
  Contraction contraction{.columns = shape.back()};
  contraction.right = formula.broadcast(
      output.drop_back(2), shapes.shapeOf(op.getPanels()).drop_back(3), shape.drop_back(2));
  contraction.left = formula.broadcast(output.drop_back(), left.drop_back(), shape.drop_back());
  contraction.left.push_back(addDepth(formula, contraction, left.back()));
  // Axes along which the right operand stays the same are more rows.
  for (AffineExpr index : output.drop_back()) {
    auto dimension = dyn_cast<AffineDimExpr>(index);
    bool isBatch = dimension && llvm::any_of(contraction.right, [&](AffineExpr own) {
                     return own.isFunctionOfDim(dimension.getPosition());
                   });
    appendDimensions(isBatch ? contraction.batch : contraction.rows, index);
  }
  return contraction;
}

Contraction describe(PackedConvOp op, Formula &formula, Shapes &shapes) {
  ArrayRef<AffineExpr> output = formula.given->indices;
  int64_t groups = shapes.shapeOf(op.getPanels()).front().extent();
  Contraction contraction{
      .columns = op.getFilters() / groups, .left = {output.front()}, .isGrouped = groups > 1};
  appendDimensions(contraction.rows, output.drop_back());
  int64_t taps = 1;
  SmallVector<WindowAxis> axes = *channelsLastWindowOf(op, shapes);
  for (auto [index, axis] : llvm::zip(output.drop_front(), axes)) {
    contraction.left.push_back(index * axis.stride);
    if (axis.kernel != 1)
      contraction.left.back() =
          contraction.left.back() + addDepth(formula, contraction, axis.kernel) * axis.dilation;
    taps *= axis.kernel.extent();
  }
  int64_t channels = shapes.shapeOf(op.getPanels())[2].extent() / taps;
  AffineExpr group =
      groups > 1 ? formula.addDimension(groups) : getAffineConstantExpr(0, op.getContext());
  appendDimensions(contraction.batch, group);
  contraction.left.push_back(group * channels + addDepth(formula, contraction, channels));
  contraction.right = {group};
  return contraction;
}

} // namespace

Operation *lowerContraction(Formula &formula, Lowering &lowering) {
  Operation *op = formula.given->tensor.getDefiningOp();
  Contraction contraction = isa<PackedConvOp>(op)
                                ? describe(cast<PackedConvOp>(op), formula, lowering.shapes)
                                : describe(cast<PackedMatMulOp>(op), formula, lowering.shapes);
  auto [source, indices] = formula.sourceOf(op->getOperand(0), contraction.left);
  Term *left = formula.elementOf(source, indices);
  formula.merge(contraction.rows);
  if (contraction.rows.empty())
    appendDimensions(contraction.rows, formula.addDimension(1));

  // The op's maps take the batch, the rows, the depth and the symbols, in that order.
  MLIRContext *context = op->getContext();
  SmallVector<AffineExpr> renumbered(formula.extents.size(), getAffineConstantExpr(0, context));
  unsigned count = 0;
  for (unsigned dimension :
       llvm::concat<unsigned>(contraction.batch, contraction.rows, contraction.depth))
    renumbered[dimension] = getAffineDimExpr(count++, context);
  auto mapOf = [&](const Indices &own, unsigned inputs) {
    auto renumber = [&](AffineExpr index) { return index.replaceDims(renumbered); };
    return AffineMap::get(inputs, formula.symbols.size(), llvm::map_to_vector(own, renumber),
                          context);
  };
  auto valuesOf = [&](auto &&sizes) {
    return llvm::map_to_vector(sizes, [&](Size size) { return lowering.sizeValue(size); });
  };
  auto extentsOf = [&](ArrayRef<unsigned> dimensions) {
    return valuesOf(
        llvm::map_range(dimensions, [&](unsigned own) { return formula.extents[own]; }));
  };

  ImplicitLocOpBuilder &builder = lowering.builder;
  TermBuilder terms(formula, lowering);
  auto contract = krnl::ContractOp::create(
      builder, terms.bufferOf(left), lowering.buffer(op->getOperand(1)),
      extentsOf(contraction.batch), extentsOf(contraction.rows),
      lowering.sizeValue(contraction.columns), extentsOf(contraction.depth),
      valuesOf(formula.symbols), mapOf(left->indices, count),
      mapOf(contraction.right, contraction.batch.size()),
      op->getAttrOfType<IntegerAttr>("tile_rows").getSInt(), op->hasAttr("bytes"));

  OpBuilder::InsertionGuard guard(builder);
  Block *epilogue = builder.createBlock(&contract.getEpilogue());
  auto addIndex = [&] { return epilogue->addArgument(builder.getIndexType(), op->getLoc()); };
  for (unsigned dimension : llvm::concat<unsigned>(contraction.batch, contraction.rows))
    terms.setIndex(getAffineDimExpr(dimension, context), addIndex());
  Value column = addIndex();
  if (contraction.isGrouped)
    column = arith::AddIOp::create(
        builder, arith::MulIOp::create(builder, epilogue->getArgument(0), contract.getColumns()),
        column);
  terms.setIndex(formula.given->indices.back(), column);
  terms.storeResult(
      epilogue->addArgument(contract.getLhs().getType().getElementType(), op->getLoc()));
  return contract;
}

} // namespace stairwell
