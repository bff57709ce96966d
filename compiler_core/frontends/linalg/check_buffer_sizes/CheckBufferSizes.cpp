#include "compiler_core/frontends/linalg/SizeMessages.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/RuntimeVerifiableOpInterface.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace stairwell {

#define GEN_PASS_DECL_CHECKBUFFERSIZES
#define GEN_PASS_DEF_CHECKBUFFERSIZES
#include "compiler_core/frontends/linalg/check_buffer_sizes/Pass.h.inc"

namespace {

bool needsCheck(Operation *op) {
  auto isDynamic = [](Type type) {
    auto shaped = dyn_cast<ShapedType>(type);
    return shaped ? !shaped.hasStaticShape() : type.isIndex();
  };
  return isa<linalg::LinalgOp, memref::CopyOp, memref::CastOp, memref::SubViewOp,
             memref::ExpandShapeOp>(op) &&
         (llvm::any_of(op->getOperandTypes(), isDynamic) ||
          llvm::any_of(op->getResultTypes(), isDynamic));
}

Value elementCount(OpBuilder &builder, Location loc, Value buffer) {
  Value count = arith::ConstantIndexOp::create(builder, loc, 1);
  for (int64_t axis = 0; axis < cast<MemRefType>(buffer.getType()).getRank(); ++axis)
    count = builder.createOrFold<arith::MulIOp>(
        loc, builder.createOrFold<memref::DimOp>(loc, buffer, axis), count);
  return count;
}

/// MLIR has no verification for this op.
void checkReshape(memref::ReshapeOp reshape) {
  if (!isa<MemRefType>(reshape.getSource().getType()) || !isa<MemRefType>(reshape.getType()))
    return;
  OpBuilder builder(reshape->getNextNode());
  Location loc = reshape.getLoc();
  Value before = elementCount(builder, loc, reshape.getSource());
  Value after = elementCount(builder, loc, reshape);
  cf::AssertOp::create(builder, loc,
                       arith::CmpIOp::create(builder, loc, arith::CmpIPredicate::eq, before, after),
                       sizeMessage(reshape, "the new shape has another number of elements"));
}

struct CheckBufferSizes : impl::CheckBufferSizesBase<CheckBufferSizes> {
  void runOnOperation() override {
    // Listed first, since the checks hold casts of their own.
    SmallVector<RuntimeVerifiableOpInterface> ops;
    getOperation().walk([&](RuntimeVerifiableOpInterface op) {
      if (needsCheck(op))
        ops.push_back(op);
    });
    for (RuntimeVerifiableOpInterface op : ops) {
      OpBuilder builder(op);
      op.generateRuntimeVerification(builder, op.getLoc(), sizeMessage);
    }
    getOperation().walk(checkReshape);
  }
};

} // namespace
} // namespace stairwell
