#include "compiler_core/kernel/transforms/Tiling.h"

#include "compiler_core/kernel/ir/FormulaBuilder.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/TilingInterface.h"

using namespace mlir;

namespace stairwell::kernel {
namespace {

/// A transform of Winograd's counts its tiles from the image's corner, so it has none.
Dims tileableDims(const Formula &formula) {
  if (formula.winograd)
    return {};
  return llvm::filter_to_vector<4>(formula.outer, [&](unsigned dim) {
    return llvm::all_of(llvm::seq(formula.op.getNumResults()), [&](unsigned result) {
      return llvm::is_contained(formula.resultPlace(result).indices,
                                getAffineDimExpr(dim, formula.op.getContext()));
    });
  });
}

struct ResultShapes : ReifyRankedShapedTypeOpInterface::ExternalModel<ResultShapes, FormulaOp> {
  LogicalResult reifyResultShapes(Operation *op, OpBuilder &builder,
                                  ReifiedRankedShapedTypeDims &shapes) const {
    for (OpResult result : op->getResults()) {
      Extents sizes = sizesOf(cast<FormulaOp>(op), result.getResultNumber());
      for (auto [size, stated] : llvm::zip(sizes, cast<ShapedType>(result.getType()).getShape()))
        size = ShapedType::isStatic(stated)
                   ? OpFoldResult(builder.getIndexAttr(stated))
                   : getValueOrCreateConstantIndexOp(builder, op->getLoc(), size);
      shapes.emplace_back(sizes.begin(), sizes.end());
    }
    return success();
  }
};

struct Tiles : TilingInterface::ExternalModel<Tiles, FormulaOp> {
  SmallVector<utils::IteratorType> getLoopIteratorTypes(Operation *op) const {
    return SmallVector(tileableDims(Formula(cast<FormulaOp>(op))).size(),
                       utils::IteratorType::parallel);
  }

  SmallVector<mlir::Range> getIterationDomain(Operation *op, OpBuilder &builder) const {
    Formula formula(cast<FormulaOp>(op));
    return llvm::map_to_vector(tileableDims(formula), [&](unsigned dim) {
      return mlir::Range{builder.getIndexAttr(0), formula.extents[dim], builder.getIndexAttr(1)};
    });
  }

  FailureOr<TilingResult> getTiledImplementation(Operation *op, OpBuilder &builder,
                                                 ArrayRef<OpFoldResult> offsets,
                                                 ArrayRef<OpFoldResult> sizes) const {
    Formula formula(cast<FormulaOp>(op));
    Dims tiled = tileableDims(formula);
    FormulaBuilder tile(op->getLoc());
    Indices dims;
    for (auto [dim, extent] : llvm::enumerate(formula.extents)) {
      size_t loop = llvm::find(tiled, dim) - tiled.begin();
      dims.push_back(loop < tiled.size() ? tile.addDim(sizes[loop]) + tile.symbols.of(offsets[loop])
                                         : tile.addDim(extent));
    }
    for (auto [number, value] : llvm::enumerate(tile.copy(formula.op.getYielded(), formula, dims)))
      tile.addResult(value, formula.resultPlace(number).indices,
                     getElementTypeOrSelf(op->getResult(number)));
    FormulaOp made = tile.finish(builder, formula.op.getLabel());
    return TilingResult{{made}, made->getResults(), {}};
  }

  LogicalResult getResultTilePosition(Operation *op, OpBuilder &builder, unsigned result,
                                      ArrayRef<OpFoldResult> offsets, ArrayRef<OpFoldResult> sizes,
                                      SmallVector<OpFoldResult> &resultOffsets,
                                      SmallVector<OpFoldResult> &resultSizes) const {
    Formula formula(cast<FormulaOp>(op));
    Dims tiled = tileableDims(formula);
    const Place &place = formula.resultPlace(result);
    for (auto [index, whole] : llvm::zip(place.indices, place.sizes)) {
      size_t loop = llvm::find(tiled, plainDim(index)) - tiled.begin();
      resultOffsets.push_back(loop < tiled.size() ? offsets[loop] : builder.getIndexAttr(0));
      resultSizes.push_back(loop < tiled.size() ? sizes[loop] : whole);
    }
    return success();
  }

  FailureOr<TilingResult> generateResultTileValue(Operation *op, OpBuilder &builder,
                                                  unsigned result, ArrayRef<OpFoldResult> offsets,
                                                  ArrayRef<OpFoldResult> sizes) const {
    Formula formula(cast<FormulaOp>(op));
    Dims tiled = tileableDims(formula);
    const Place &place = formula.resultPlace(result);
    SmallVector<OpFoldResult> loopOffsets(tiled.size()), loopSizes(tiled.size());
    for (auto [index, whole, offset, size] :
         llvm::zip(place.indices, place.sizes, offsets, sizes)) {
      if (size_t loop = llvm::find(tiled, plainDim(index)) - tiled.begin(); loop < tiled.size())
        std::tie(loopOffsets[loop], loopSizes[loop]) = std::pair(offset, size);
      else if (!isZeroInteger(offset) || !isEqualConstantIntOrValue(size, whole))
        return failure();
    }
    TilingResult tile = *getTiledImplementation(op, builder, loopOffsets, loopSizes);
    tile.tiledValues = {tile.tiledValues[result]};
    return tile;
  }
};

} // namespace

void registerTiling(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, KernelDialect *) {
    context->loadDialect<affine::AffineDialect, tensor::TensorDialect>();
    FormulaOp::attachInterface<ResultShapes, Tiles>(*context);
  });
}

} // namespace stairwell::kernel
