#pragma once

#include "compiler_core/frontends/onnx/to_loops/RowWorkers.h"

namespace stairwell {

/// A list in each worker's scratch memory, and code that sorts it in linear time. An entry is the
/// key of a value and the position that the value has in its row.
class Ranking {
public:
  using Number = onnx::Number;

  /// About what sorting costs, for `RowWorkers`.
  static constexpr int64_t stepsForEntry = 20;

  Ranking(Lowering &lowering, RowWorkers &workers, Size room, mlir::Type valueType,
          bool largestFirst);

  /// An unsigned integer that is lower for a value that comes earlier. All NaNs are equal and
  /// larger than any number, and -0 equals 0.
  Number keyOf(Number value);
  void put(Number place, Number key, Number position);
  Number positionAt(Number place);

  /// Sorts `count` entries, of which the first `sorted` are in order. Equal ones keep their order.
  void sort(Number count, Number sorted);

private:
  Number keyAt(Number place);
  void move(Number from, Number to);
  void sortByInsertion(Number count, Number sorted);
  void sortByDigits(Number count);
  void distribute(Number count, Number shift, Number from, Number to);

  mlir::ImplicitLocOpBuilder &builder;
  SequentialCode code;
  RowWorkers &workers;
  Size room;
  bool largestFirst;
  mlir::IntegerType keyType;
  mlir::Value keys, positions;
  /// For each digit, where its next entry goes. Null if the list is always short.
  mlir::Value starts;
};

} // namespace stairwell
