#include "compiler_core/kernel/codegen/expand_contractions/Decoding.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"

using namespace mlir;

namespace stairwell {

Value decodeVector(ImplicitLocOpBuilder &builder, Block &decoder, ValueRange indices, int64_t lanes,
                   Value nextPanel) {
  auto isVector = [](Value value) { return isa<VectorType>(value.getType()); };
  auto asVector = [&](Value value) -> Value {
    return isVector(value) ? value
                           : vector::BroadcastOp::create(
                                 builder, VectorType::get(lanes, value.getType()), value);
  };
  IRMapping copies;
  copies.map(decoder.getArguments(), indices);
  for (Operation &op : decoder.without_terminator()) {
    auto operands = llvm::map_to_vector(op.getOperands(),
                                        [&](Value own) { return copies.lookupOrDefault(own); });
    auto load = dyn_cast<memref::LoadOp>(op);
    if (load && op.getOperands().back() == decoder.getArguments().back()) {
      copies.map(load.getResult(),
                 vector::LoadOp::create(builder, VectorType::get(lanes, load.getType()),
                                        operands.front(), ArrayRef(operands).drop_front())
                     .getResult());
      if (nextPanel && load.getIndices().size() >= 3) {
        operands.end()[-3] = nextPanel;
        memref::PrefetchOp::create(builder, operands.front(), ArrayRef(operands).drop_front(),
                                   /*isWrite=*/false, /*localityHint=*/2, /*isDataCache=*/true);
      }
    } else if (llvm::any_of(operands, isVector)) {
      operands = llvm::map_to_vector(operands, asVector);
      Operation *copy = builder.clone(op, copies);
      copy->setOperands(operands);
      for (Value result : copy->getResults())
        result.setType(VectorType::get(lanes, result.getType()));
    } else {
      builder.clone(op, copies);
    }
  }
  return asVector(copies.lookupOrDefault(decoder.back().getOperand(0)));
}

} // namespace stairwell
