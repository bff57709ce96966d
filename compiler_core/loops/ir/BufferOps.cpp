#include "compiler_core/loops/ir/KrnlOps.h"
#include "compiler_core/support/ir/Weights.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"

using namespace mlir;

#define GET_OP_CLASSES
#include "compiler_core/loops/ir/BufferOps.cpp.inc"

namespace stairwell::krnl {
namespace {

std::optional<int64_t> staticBytes(ShapedType type) {
  if (!type.hasStaticShape())
    return std::nullopt;
  return type.getNumElements() * elementBytes(type.getElementType());
}

template <typename OpTy>
LogicalResult verifySizeCount(OpTy op) {
  size_t expected = op.getType().getNumDynamicDims();
  if (op.getDynamicSizes().size() == expected)
    return success();
  return op.emitOpError() << "needs " << expected << " dynamic sizes, but has "
                          << op.getDynamicSizes().size();
}

template <typename OpTy>
LogicalResult forwardDynamicSize(memref::DimOp dim, PatternRewriter &rewriter) {
  auto source = dim.getSource().getDefiningOp<OpTy>();
  std::optional<int64_t> axis = dim.getConstantIndex();
  if (!source || !axis || *axis < 0 || *axis >= source.getType().getRank() ||
      !source.getType().isDynamicDim(*axis))
    return rewriter.notifyMatchFailure(dim, "not a dynamic size of this op");
  rewriter.replaceOp(dim, source.getDynamicSizes()[source.getType().getDynamicDimIndex(*axis)]);
  return success();
}

} // namespace

LogicalResult GetRefOp::verify() {
  std::optional<int64_t> offset = getConstantIntValue(getOffset());
  std::optional<int64_t> size = staticBytes(getType());
  std::optional<int64_t> poolSize = staticBytes(getPool().getType());
  if (offset && *offset < 0)
    return emitOpError("has a negative offset");
  if (offset && size && poolSize && *size > *poolSize - *offset)
    return emitOpError() << "takes " << *size << " bytes at offset " << *offset << " of a pool of "
                         << *poolSize;
  return verifySizeCount(*this);
}

void GetRefOp::getCanonicalizationPatterns(RewritePatternSet &patterns, MLIRContext *) {
  patterns.add(forwardDynamicSize<GetRefOp>);
}

LogicalResult ViewOp::verify() {
  std::optional<int64_t> size = staticBytes(getType());
  std::optional<int64_t> sourceSize = staticBytes(getSource().getType());
  if (size && sourceSize && *size > *sourceSize)
    return emitOpError() << "takes " << *size << " bytes of a buffer of " << *sourceSize;
  return verifySizeCount(*this);
}

OpFoldResult ViewOp::fold(FoldAdaptor) {
  if (getType() == getSource().getType() && getType().hasStaticShape())
    return getSource();
  auto earlier = getSource().getDefiningOp<ViewOp>();
  if (!earlier)
    return {};
  getSourceMutable().assign(earlier.getSource());
  return getResult();
}

void ViewOp::getCanonicalizationPatterns(RewritePatternSet &patterns, MLIRContext *) {
  patterns.add(forwardDynamicSize<ViewOp>);
}

LogicalResult GlobalOp::verify() {
  if (!getType().hasStaticShape())
    return emitOpError("needs a static shape");
  if (staticBytes(getType()) != staticBytes(getValue().getShapedType()))
    return emitOpError() << "holds a " << getValue().getType() << ", which is not the size of its "
                         << getType();
  return success();
}

LogicalResult MemcpyOp::verify() {
  std::optional<int64_t> bytes = getConstantIntValue(getBytes());
  for (MemRefType type : {getDestination().getType(), getSource().getType()})
    if (bytes && (*bytes < 0 || *bytes > staticBytes(type).value_or(*bytes)))
      return emitOpError() << "copies " << *bytes << " bytes, which do not fit a " << type;
  return success();
}

LogicalResult RequireOp::canonicalize(RequireOp op, PatternRewriter &rewriter) {
  if (!matchPattern(op.getCondition(), m_One()))
    return rewriter.notifyMatchFailure(op, "the condition may be false");
  rewriter.eraseOp(op);
  return success();
}

} // namespace stairwell::krnl
