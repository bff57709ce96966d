#pragma once

#include "compiler_core/loops/ir/KrnlOps.h"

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

  /// Once it is built.
  IterateOp get() const { return nest; }

private:
  mlir::OpBuilder &builder;
  mlir::Location loc;
  llvm::SmallVector<mlir::OpFoldResult> bounds;
  IterateOp nest;
};

/// The schedule ops of one nest.
class Schedule {
public:
  /// Whether any schedule op names a loop of this nest, or it is marked as having no need of one.
  static bool exists(IterateOp nest);

  /// For a nest that has none. Threads share its first `parallel` loops, of which the last goes in
  /// pieces of `chunk` unless that is 0; and its loop `vector` runs in `lanes` lanes.
  static void give(IterateOp nest, int64_t parallel, int64_t chunk = 0,
                   std::optional<unsigned> vector = std::nullopt, int64_t lanes = 0);
};

} // namespace stairwell::krnl
