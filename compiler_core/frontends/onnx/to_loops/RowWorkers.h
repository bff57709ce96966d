#pragma once

#include "compiler_core/frontends/onnx/to_loops/SequentialCode.h"

namespace stairwell {

/// Shares the rows of a tensor among threads, for an algorithm that is sequential within a row and
/// needs scratch memory there. A row is all the elements along one axis.
class RowWorkers {
public:
  using Number = onnx::Number;

  /// `steps` is about how many simple operations a row takes. Little work gets a single worker.
  RowWorkers(Lowering &lowering, llvm::ArrayRef<Size> shape, unsigned axis, Size steps);

  /// `count` elements for each worker.
  mlir::Value allocate(Size count, mlir::Type elementType);
  /// `body` gets the row's number, in row-major order of the other axes.
  void forEachRow(llvm::function_ref<void(Number)> body);

  /// These reach the present worker's part of what `allocate` gave; outside `forEachRow`, the
  /// first.
  Number load(mlir::Value scratch, Number position, bool isUnsigned = false);
  void store(Number value, mlir::Value scratch, Number position);

private:
  Lowering &lowering;
  SequentialCode code;
  Size rows, workers;
  mlir::Value worker;
};

} // namespace stairwell
