#include "compiler_core/frontends/onnx/ir/OnnxDialect.h"
#include "compiler_core/frontends/onnx/ir/Scalars.h"
#include "compiler_core/frontends/onnx/to_loops/Indexer.h"

using namespace mlir;

namespace stairwell {

void lowerElementwise(Operation *op, Lowering &lowering) {
  ArrayRef<Size> shape = lowering.shapeOf(op->getResult(0));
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
