#pragma once

#include "compiler_core/loops/vectorize_loops/Lanes.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"

namespace stairwell {

/// Builds `width` iterations of a loop's body as one, on vectors.
class WideIteration {
public:
  /// `mask` tells which lanes run, of which there is at least one; null for all.
  WideIteration(mlir::OpBuilder &builder, const Lanes &lanes, int64_t width, mlir::Value mask)
      : builder(builder), lanes(lanes), width(width), mask(mask) {}

  /// Builds the iterations from `first` on, and gives the carried vectors' next values.
  llvm::SmallVector<mlir::Value> build(mlir::scf::ForOp loop, mlir::Value first,
                                       mlir::ValueRange carried);

private:
  /// Where the lanes are in a buffer: `offsets` elements after `indices`, or adjacent from there if
  /// `offsets` is null.
  struct Address {
    mlir::Value buffer;
    llvm::SmallVector<mlir::Value> indices;
    mlir::Value offsets;
  };

  llvm::SmallVector<mlir::Value> widenBlock(mlir::Block &block);
  void widen(mlir::Operation *op);
  void widenElementwise(mlir::Operation *op);
  void widenLoad(mlir::Operation *op, mlir::Value buffer, mlir::ValueRange indices);
  std::optional<int64_t> distanceBetweenLanes(mlir::Value buffer, mlir::ValueRange indices) const;
  mlir::Value loadEveryNth(mlir::Location loc, const Address &at, int64_t stride);
  void widenStore(mlir::Location loc, mlir::Value value, mlir::Value buffer,
                  mlir::ValueRange indices);
  void widenLoop(mlir::scf::ForOp loop);
  void widenSharedBranch(mlir::scf::IfOp branch);
  void widenDivergentBranch(mlir::scf::IfOp branch);
  llvm::SmallVector<mlir::Value> widenUnder(mlir::Value condition, mlir::Block &block);

  Address addressOf(mlir::Location loc, mlir::Value buffer, mlir::ValueRange indices);
  mlir::Value vectorOf(mlir::Location loc, mlir::Value value);
  mlir::Value laneSteps(mlir::Location loc, int64_t stride);
  mlir::VectorType vectorType(mlir::Type element) const;
  mlir::Value splat(mlir::Location loc, mlir::TypedAttr value);
  mlir::Value zeros(mlir::Location loc, mlir::Type element);
  mlir::Value activeLanes(mlir::Location loc);

  mlir::OpBuilder &builder;
  const Lanes &lanes;
  int64_t width;
  mlir::Value mask;
  /// A value with a stride is kept as its first lane, any other as a vector.
  mlir::IRMapping copies;
};

} // namespace stairwell
