#include "compiler_core/kernel/codegen/FormulaCode.h"
#include "compiler_core/loops/ir/ContractionOps.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace stairwell::kernel {

SmallVector<Dims> contractionLoops(const Product &product, const Formula &formula) {
  SmallVector<Dims> loops;
  for (unsigned dim : product.batch)
    loops.push_back({dim});
  loops.append(mergeDims(product.rows, formula));
  for (unsigned dim : product.depth)
    loops.push_back({dim});
  loops.push_back({product.column});
  return loops;
}

/// `code` is a copy, since what it builds here is known nowhere else.
static void emitDecoder(const Product &product, FormulaCode code, Region &region) {
  ImplicitLocOpBuilder &builder = code.builder;
  OpBuilder::InsertionGuard guard(builder);
  Block *decoder = builder.createBlock(&region);
  auto addIndex = [&] { return decoder->addArgument(builder.getIndexType(), builder.getLoc()); };
  unsigned columnLoop = code.schedule.loops.size() - 1;
  for (unsigned loop : llvm::seq<unsigned>(columnLoop - product.depth.size(), columnLoop))
    code.setCounter(loop, addIndex());
  Value panel = addIndex(), lane = addIndex();
  for (ReadOp read : product.coded) {
    const FormulaCode::Element &element = code.elementOf(code.formula.placeOf(read));
    SmallVector<Value> indices =
        code.indicesOf({element.buffer, Indices(ArrayRef(element.indices).drop_back(3))});
    indices.append({panel, code.indicesOf({element.buffer, {element.indices.end()[-2]}})[0], lane});
    code.assume(read, memref::LoadOp::create(builder, element.buffer, indices));
  }
  krnl::YieldOp::create(builder, code.compute(DotOp(product.dot).getRight()));
}

void emitContraction(const Product &product, FormulaCode &code) {
  ImplicitLocOpBuilder &builder = code.builder;
  ArrayRef<Dims> loops = code.schedule.loops;
  unsigned dimCount = code.formula.extents.size(), columnLoop = loops.size() - 1;
  unsigned batchCount = product.batch.size(), outerCount = columnLoop - product.depth.size();
  // The op needs some rows. Its maps take the batch, the rows and the depth, in that order.
  unsigned addedRows = product.rows.empty();
  SmallVector<Value> sizes;
  Indices renumbered(dimCount + loops.size(), builder.getAffineConstantExpr(0));
  for (unsigned loop : llvm::seq(columnLoop)) {
    if (loop == outerCount && addedRows)
      sizes.push_back(code.index(1));
    renumbered[loops[loop].back()] = renumbered[dimCount + loop] =
        builder.getAffineDimExpr(sizes.size()) + (code.startOf(loop)
                                                      ? code.symbolFor(code.startOf(loop))
                                                      : builder.getAffineConstantExpr(0));
    sizes.push_back(code.valueOf(code.tripsOf(loop)));
  }
  auto mapOf = [&](ArrayRef<AffineExpr> indices, unsigned inputs) {
    auto renumber = [&](AffineExpr index) { return index.replaceDims(renumbered); };
    return AffineMap::get(inputs, code.symbols.size(), llvm::map_to_vector(indices, renumber),
                          builder.getContext());
  };

  const FormulaCode::Element &left = code.elementOf(code.formula.placeOf(product.left));
  const FormulaCode::Element &right = code.elementOf(code.formula.placeOf(product.right));
  ArrayRef<Value> all = sizes;
  // The tile is in the op's own attribute and the panels' type.
  Schedule config = code.schedule;
  config.tile.clear();
  config.loops.clear();
  auto contract = krnl::ContractOp::create(
      builder, left.buffer, right.buffer, all.take_front(batchCount),
      all.slice(batchCount, outerCount + addedRows - batchCount),
      code.valueOf(code.tripsOf(columnLoop)), all.take_back(product.depth.size()), code.symbols,
      mapOf(left.indices, all.size()), mapOf(ArrayRef(right.indices).drop_back(3), batchCount),
      code.schedule.tile[0], config.toAttr(builder.getContext()),
      /*decodeCount=*/!product.coded.empty());
  for (Region &region : contract.getDecode())
    emitDecoder(product, code, region);

  OpBuilder::InsertionGuard guard(builder);
  Block *epilogue = builder.createBlock(&contract.getEpilogue());
  auto addArgument = [&](Type type) { return epilogue->addArgument(type, product.dot->getLoc()); };
  for (unsigned loop : llvm::seq(outerCount))
    code.setCounter(loop, code.counterAt(loop, addArgument(builder.getIndexType())));
  if (addedRows)
    addArgument(builder.getIndexType());
  code.setCounter(columnLoop, addArgument(builder.getIndexType()));
  code.storeResults(product.dot, addArgument(product.dot->getResult(0).getType()));
}

} // namespace stairwell::kernel
