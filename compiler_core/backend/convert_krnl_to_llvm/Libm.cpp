#include "compiler_core/backend/convert_krnl_to_llvm/Steps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace stairwell {
namespace {

void declarePure(LLVM::LLVMFuncOp function) {
  // Generated code never reads errno.
  auto none = LLVM::ModRefInfo::NoModRef;
  function.setMemoryEffectsAttr(
      LLVM::MemoryEffectsAttr::get(function.getContext(), none, none, none, none, none, none));
  function.setWillReturn(true);
  function.setNoUnwind(true);
}

Value callOnScalar(OpBuilder &builder, Operation *op, Value operand, ModuleSymbols &symbols) {
  Location loc = op->getLoc();
  Type type = operand.getType();
  bool narrow = type.getIntOrFloatBitWidth() < 32;
  if (narrow)
    operand = arith::ExtFOp::create(builder, loc, builder.getF32Type(), operand);
  std::string name = op->getName().stripDialect().str() + (type.isF64() ? "" : "f");
  Value result = symbols.call(builder, loc, name, operand.getType(), operand, declarePure);
  return narrow ? arith::TruncFOp::create(builder, loc, type, result) : result;
}

Value callOnLanes(OpBuilder &builder, Operation *op, ModuleSymbols &symbols) {
  Value operand = op->getOperand(0);
  auto type = dyn_cast<VectorType>(operand.getType());
  if (!type)
    return callOnScalar(builder, op, operand, symbols);
  SmallVector<int64_t> strides = computeStrides(type.getShape());
  Value result = operand;
  for (int64_t lane = 0; lane < type.getNumElements(); ++lane) {
    SmallVector<int64_t> position = delinearize(lane, strides);
    Value element = vector::ExtractOp::create(builder, op->getLoc(), operand, position);
    result = vector::InsertOp::create(
        builder, op->getLoc(), callOnScalar(builder, op, element, symbols), result, position);
  }
  return result;
}

} // namespace

void callLibm(ModuleOp module, ModuleSymbols &symbols) {
  IRRewriter rewriter(module.getContext());
  module.walk([&](Operation *op) {
    // MLIR would compute expm1 and log1p by their definitions, which cancel near 0.
    if (!isa<math::ErfOp, math::ErfcOp, math::ExpM1Op, math::Log1pOp, math::AsinhOp, math::AcoshOp,
             math::AtanhOp, math::CbrtOp>(op) ||
        getElementTypeOrSelf(op->getResult(0)).getIntOrFloatBitWidth() > 64)
      return;
    rewriter.setInsertionPoint(op);
    rewriter.replaceOp(op, callOnLanes(rewriter, op, symbols));
  });
}

} // namespace stairwell
