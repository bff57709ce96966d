#include "compiler_core/frontends/onnx/to_loops/Lowering.h"
#include "compiler_core/kernel/codegen/Emitters.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"

using namespace mlir;

namespace stairwell {
namespace {

struct GraphBuffers : kernel::Buffers {
  explicit GraphBuffers(Lowering &lowering) : lowering(lowering) {}

  Value bufferOf(Value tensor) override { return lowering.buffer(tensor); }
  Value allocate(OpResult result) override { return lowering.allocate(result); }
  Value index(int64_t value) override { return lowering.sizeValue(value); }

  Value scalarOf(Value outside) override {
    return outside.getType().isIndex() ? lowering.sizeValue(*lowering.shapes.indexOf(outside))
                                       : lowering.buffer(outside);
  }

  Lowering &lowering;
};

void lowerFormula(kernel::FormulaOp op, Lowering &lowering) {
  GraphBuffers buffers(lowering);
  kernel::emitKernel(op, buffers, lowering.builder);
}

/// Its value is a size, which is computed where a kernel asks for it.
void lowerIndexArithmetic(affine::AffineApplyOp, Lowering &) {}

LogicalResult lowerScalar(arith::ConstantOp op, Lowering &lowering) {
  if (!op.getType().isIntOrIndexOrFloat())
    return op.emitOpError("must be a scalar among onnx ops; a tensor is an onnx.Constant");
  lowering.bind(op, lowering.builder.clone(*op)->getResult(0));
  return success();
}

} // namespace

void addKernelLowerings(LoweringTable &table) {
  table.add(lowerFormula);
  table.add(lowerIndexArithmetic);
  table.add(lowerScalar);
}

} // namespace stairwell
