#include "compiler_core/dialects/onnx/OnnxDialect.h"
#include "compiler_core/dialects/onnx/Scalars.h"
#include "compiler_core/passes/convert_onnx_to_krnl/Indexer.h"

using namespace mlir;

namespace stairwell {

void lowerElementwise(Operation *op, Lowering &lowering) {
  ArrayRef<onnx::Size> shape = lowering.shapeOf(op->getResult(0));
  Value result = lowering.allocate(op->getResult(0));
  Indexer at(lowering);
  at.forEach(shape, [&](Indexer::Position position) {
    SmallVector<Value> scalars;
    for (Value operand : op->getOperands())
      scalars.push_back(onnx::isAbsent(operand) ? Value()
                                                : at.loadBroadcast(operand, position, shape));
    at.store(onnx::buildScalar(lowering.builder, op, scalars), result, position);
  });
}

} // namespace stairwell
