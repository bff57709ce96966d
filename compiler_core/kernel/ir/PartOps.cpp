#include "compiler_core/kernel/ir/Chain.h"
#include "compiler_core/support/ir/ElementTypes.h"

using namespace mlir;

#define GET_OP_CLASSES
#include "compiler_core/kernel/ir/PartOps.cpp.inc"

namespace stairwell::kernel {

void KernelDialect::addPartOps() { addOperations<BandsOp, KeepOp, AssembleOp>(); }

LogicalResult BandsOp::verifyRegions() {
  Block &body = *getBody();
  auto isMember = [](Operation &op) { return isa<FormulaOp, AssembleOp>(op) || isRowView(&op); };
  if (body.getNumArguments() > 0 || !isa<KeepOp>(body.back()) || body.getOps<FormulaOp>().empty() ||
      !llvm::all_of(body.without_terminator(), isMember))
    return emitOpError("must hold formulas, joins and views of words, and then a kernel.keep");
  auto isOwn = [&](Value tensor) {
    return tensor.getParentBlock() == &body && !isRowView(tensor.getDefiningOp());
  };
  if (getKept().getTypes() != getResultTypes() || !llvm::all_of(getKept(), isOwn) ||
      llvm::SmallDenseSet<Value>(llvm::from_range, getKept()).size() != getNumResults())
    return emitOpError("must keep another of its formulas' results for each of its own");
  if (llvm::Error error = Chain::of(*this).takeError())
    return emitOpError("cannot run in bands: ") << toString(std::move(error));
  return success();
}

SmallVector<SmallVector<int64_t, 4>> AssembleOp::getCorners() {
  if (getFill())
    return {SmallVector<int64_t, 4>(getAt())};
  SmallVector<SmallVector<int64_t, 4>> corners;
  SmallVector<int64_t, 4> next(getType().getRank(), 0);
  for (Type part : getParts().getTypes()) {
    corners.push_back(next);
    next[getAt()[0]] += cast<ShapedType>(part).getDimSize(getAt()[0]);
  }
  return corners;
}

LogicalResult AssembleOp::verify() {
  const ShapedType whole = getType();
  const int64_t rank = whole.getRank(), count = std::ssize(getParts());
  if (getFill() ? count != 1 || std::ssize(getAt()) != rank ||
                      getFill()->getType() != storageType(whole.getElementType())
                : count == 0 || getAt().size() != 1 || getAt()[0] < 0 || getAt()[0] >= rank)
    return emitOpError("needs parts and an axis, or one part, its indices and an element to fill");
  if (llvm::any_of(getInPlace(), [&](int64_t part) { return part < 0 || part >= count; }))
    return emitOpError("has no such part to compute in place");
  if (llvm::any_of(getParts().getTypes(), [&](Type part) {
        return cast<ShapedType>(part).getRank() != rank ||
               cast<ShapedType>(part).getElementType() != whole.getElementType();
      }))
    return emitOpError("needs parts of its own rank and element type");
  int64_t covered = 0;
  for (auto [type, corner] : llvm::zip(getParts().getTypes(), getCorners())) {
    const auto part = cast<ShapedType>(type);
    covered += part.getNumElements();
    for (auto [start, size, room] : llvm::zip(corner, part.getShape(), whole.getShape()))
      if (start < 0 || start > room - size)
        return emitOpError("has no room for ") << type;
  }
  if (!getFill() && covered != whole.getNumElements())
    return emitOpError("is not covered by its parts");
  return success();
}

} // namespace stairwell::kernel
