#pragma once

#include "compiler_core/dialects/krnl/KrnlOps.h"

namespace stairwell::krnl {

/// Builds one krnl.iterate. While a body is being built, `builder` inserts into it; afterwards it
/// inserts after the nest. With no bounds at all, the body is built in place, once.
///
///   LoopNest(builder, loc, sizes).build([&](ValueRange indices) { ... });
class LoopNest {
public:
  /// Each loop runs from 0.
  LoopNest(mlir::OpBuilder &builder, mlir::Location loc, llvm::ArrayRef<mlir::OpFoldResult> uppers);
  LoopNest(mlir::OpBuilder &builder, mlir::Location loc, llvm::ArrayRef<mlir::OpFoldResult> lowers,
           llvm::ArrayRef<mlir::OpFoldResult> uppers);

  /// Returns the nest, which is null if there are no loops.
  IterateOp build(llvm::function_ref<void(mlir::ValueRange indices)> body);

  /// Carries values from `inits` through every iteration, and returns the last ones.
  llvm::SmallVector<mlir::Value>
  reduce(mlir::ValueRange inits,
         llvm::function_ref<llvm::SmallVector<mlir::Value>(mlir::ValueRange indices,
                                                           mlir::ValueRange carried)>
             body);

private:
  mlir::OpBuilder &builder;
  mlir::Location loc;
  llvm::SmallVector<mlir::OpFoldResult> bounds;
  IterateOp nest;
};

/// Gives a schedule to a nest that has none. The nest is valid again after each call.
///
///   Schedule schedule(nest);
///   auto [tiles, within] = schedule.block(schedule.loop(1), 64);
///   schedule.vectorize(within, 16);
///   schedule.parallel(tiles);
class Schedule {
public:
  explicit Schedule(IterateOp nest);

  /// Whether any schedule op names a loop of this nest.
  static bool exists(IterateOp nest);

  /// The loop of the nest's `index`th range.
  mlir::Value loop(unsigned index) { return nest.getLoops()[index]; }

  /// Returns the loop over tiles and the loop within one, which take the place of `loop`.
  std::pair<mlir::Value, mlir::Value> block(mlir::Value loop, int64_t size);
  void vectorize(mlir::Value loop, int64_t width);
  void parallel(mlir::ValueRange loops);

private:
  void updateResults();

  IterateOp nest;
  OptimizeLoopsOp holder;
  mlir::OpBuilder builder;
  llvm::SmallVector<mlir::Value> leaves;
};

} // namespace stairwell::krnl
