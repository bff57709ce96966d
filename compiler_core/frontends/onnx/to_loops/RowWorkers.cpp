#include "compiler_core/frontends/onnx/to_loops/RowWorkers.h"

#include "compiler_core/loops/ir/Target.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;

namespace stairwell {

using onnx::Number;

/// Fewer steps than this do not repay starting a thread.
constexpr int64_t leastStepsOfWorker = 20'000;
/// Keeps two workers' elements out of one pair of cache lines.
constexpr int64_t elementsBetweenWorkers = 32;

RowWorkers::RowWorkers(Lowering &lowering, ArrayRef<Size> shape, unsigned axis, Size steps)
    : lowering(lowering), code(lowering),
      rows(product(shape.take_front(axis)) * product(shape.drop_front(axis + 1))),
      worker(lowering.sizeValue(0)) {
  int threads = krnl::Target::of(lowering.builder.getBlock()->getParentOp()).threads;
  Size worthwhile = minOf(rows, floorDiv(rows * steps, leastStepsOfWorker));
  workers = threads == 1 ? 1 : maxOf(minOf(worthwhile, threads), 1);
}

Value RowWorkers::allocate(Size count, Type elementType) {
  return lowering.allocateScratch({workers, workers == 1 ? count : count + elementsBetweenWorkers},
                                  elementType);
}

void RowWorkers::forEachRow(function_ref<void(Number)> body) {
  if (workers == 1)
    return code.forEach(code.integer(rows), body);
  auto team = scf::ParallelOp::create(lowering.builder, lowering.sizeValue(0),
                                      lowering.sizeValue(workers), lowering.sizeValue(1));
  OpBuilder::InsertionGuard guard(lowering.builder);
  lowering.builder.setInsertionPoint(team.getBody()->getTerminator());
  llvm::SaveAndRestore present(worker, team.getInductionVars().front());
  auto firstRowOf = [&](Number index) {
    return index * code.integer(rows) / code.integer(workers);
  };
  Number index = code.fromIndex(worker), first = firstRowOf(index);
  code.forEach(first, firstRowOf(index + 1), body);
}

Number RowWorkers::load(Value scratch, Number position, bool isUnsigned) {
  Value element =
      memref::LoadOp::create(lowering.builder, scratch, ValueRange{worker, code.asIndex(position)});
  return {lowering.builder, element, isUnsigned};
}

void RowWorkers::store(Number value, Value scratch, Number position) {
  memref::StoreOp::create(lowering.builder, value.value(), scratch,
                          ValueRange{worker, code.asIndex(position)});
}

} // namespace stairwell
