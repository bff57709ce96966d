#include "compiler_core/memory/pooling/EntrySizes.h"

#include "compiler_core/loops/ir/BufferAccess.h"
#include "compiler_core/memory/pooling/Pools.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace mlir;

namespace stairwell::pooling {
namespace {

bool isDivision(Operation *op) {
  return isa<arith::DivSIOp, arith::DivUIOp, arith::CeilDivSIOp, arith::CeilDivUIOp,
             arith::FloorDivSIOp, arith::RemSIOp, arith::RemUIOp>(op);
}

/// The size that a `memref.dim` reads, where the buffer's definition gives it.
OpFoldResult sizeReadBy(Operation *op) {
  auto dim = dyn_cast<memref::DimOp>(op);
  return dim && dim.getConstantIndex() ? krnl::definedSize(dim.getSource(), *dim.getConstantIndex())
                                       : OpFoldResult();
}

} // namespace

EntrySizes::EntrySizes(func::FuncOp function)
    : function(function), atEntry(function.getContext()) {}

bool EntrySizes::isKnownAtEntry(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value))
    return argument.getOwner() == &function.front();
  if (auto found = known.find(value); found != known.end())
    return found->second;
  Operation *op = value.getDefiningOp();
  bool isKnown = false;
  if (OpFoldResult size = sizeReadBy(op))
    isKnown = isa<Attribute>(size) || isKnownAtEntry(cast<Value>(size));
  else if (op->getNumResults() == 1 && op->getNumRegions() == 0 &&
           value.getType().isIntOrIndexOrFloat() && (isPure(op) || isDivision(op)))
    isKnown = llvm::all_of(op->getOperands(), [&](Value each) { return isKnownAtEntry(each); });
  return known[value] = isKnown;
}

bool EntrySizes::hasSizeKnownAtEntry(Value buffer) {
  return llvm::all_of(llvm::seq(cast<MemRefType>(buffer.getType()).getRank()), [&](int64_t axis) {
    OpFoldResult size = krnl::definedSize(buffer, axis);
    return size && (isa<Attribute>(size) || isKnownAtEntry(cast<Value>(size)));
  });
}

OpBuilder &EntrySizes::builder() {
  if (!end) {
    atEntry.setInsertionPointToStart(&function.front());
    end = arith::ConstantIndexOp::create(atEntry, function.getLoc(), 0);
    atEntry.setInsertionPoint(end);
  }
  return atEntry;
}

Value EntrySizes::hoist(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op)
    return value;
  if (Value done = hoisted.lookup(value))
    return done;
  OpFoldResult size = sizeReadBy(op);
  Value result =
      size ? hoist(getValueOrCreateConstantIndexOp(builder(), op->getLoc(), size)) : hoistOp(op);
  if (result != value) {
    value.replaceAllUsesWith(result);
    replaced.push_back(op);
  }
  return hoisted[value] = result;
}

Value EntrySizes::hoistOp(Operation *op) {
  std::vector<const void *> content = {op->getName().getAsOpaquePointer(),
                                       op->getAttrDictionary().getAsOpaquePointer(),
                                       op->getResult(0).getType().getAsOpaquePointer()};
  for (OpOperand &operand : op->getOpOperands())
    content.push_back(hoist(operand.get()).getAsOpaquePointer());
  const auto [entry, isNew] = byContent.try_emplace(content, op->getResult(0));
  if (!isNew)
    return entry->second;

  OpBuilder &b = builder();
  // A division may be moved above the check that guarded it, and must not trap there.
  if (isDivision(op) && !getConstantIntValue(op->getOperand(1)).value_or(0) &&
      !op->getOperand(1).getDefiningOp<arith::MaxUIOp>()) {
    Value divisor = op->getOperand(1);
    Value one = arith::ConstantOp::create(b, op->getLoc(), b.getIntegerAttr(divisor.getType(), 1));
    op->setOperand(1, arith::MaxUIOp::create(b, op->getLoc(), divisor, one));
  }
  op->moveBefore(end);
  return op->getResult(0);
}

void EntrySizes::finish() {
  if (!end)
    return;
  for (Operation *op : replaced)
    op->erase();
  for (Operation *op = end; op;) {
    Operation *previous = op->getPrevNode();
    if (op->use_empty())
      op->erase();
    op = previous;
  }
}

} // namespace stairwell::pooling
