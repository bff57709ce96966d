#include "compiler_core/loops/ir/ContractionOps.h"

using namespace mlir;

#define GET_OP_CLASSES
#include "compiler_core/loops/ir/ContractionOps.cpp.inc"

namespace stairwell::krnl {

LogicalResult ContractOp::verify() {
  MemRefType lhs = getLhs().getType();
  MemRefType rhs = getRhs().getType();
  if (!lhs.getElementType().isIntOrFloat() || !rhs.getElementType().isIntOrFloat())
    return emitOpError("needs operands of integer or floating-point types");
  if (rhs.getRank() < 3 || getPanelWidth() < 1 || !rhs.getLayout().isIdentity())
    return emitOpError("needs a contiguous right operand of panels that have a static width");
  if (getRows().empty() || getDepth().empty())
    return emitOpError("needs at least one size for the rows and one for the depth");

  size_t outerCount = getBatch().size() + getRows().size();
  auto fits = [&](AffineMap map, size_t inputs, int64_t results) {
    return map.getNumDims() == inputs && map.getNumSymbols() == getSymbols().size() &&
           map.getNumResults() == results;
  };
  if (!fits(getLhsMap(), outerCount + getDepth().size(), lhs.getRank()))
    return emitOpError("needs an lhsMap from the batch, row and depth indices to the left operand");
  if (!fits(getRhsMap(), getBatch().size(), rhs.getRank() - 3))
    return emitOpError("needs an rhsMap from the batch indices to those before the panel");

  SmallVector<Type> arguments(outerCount + 1, IndexType::get(getContext()));
  arguments.push_back(lhs.getElementType());
  if (!llvm::equal(getBody()->getArgumentTypes(), arguments))
    return emitOpError(
        "needs an epilogue that takes the batch, row and column indices and the sum");
  return success();
}

} // namespace stairwell::krnl
