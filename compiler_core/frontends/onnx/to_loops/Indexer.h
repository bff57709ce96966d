#pragma once

#include "compiler_core/frontends/onnx/ir/Number.h"
#include "compiler_core/frontends/onnx/to_loops/Lowering.h"

#include "mlir/IR/AffineExpr.h"

namespace stairwell {

/// Loops and memory accesses for one op's lowering. Positions are written as affine expressions
/// over any index values. An access is an affine op where that is legal, and otherwise a memref op.
class Indexer {
public:
  using Position = llvm::SmallVector<mlir::AffineExpr>;

  explicit Indexer(Lowering &lowering) : lowering(lowering), builder(lowering.builder) {}

  mlir::AffineExpr of(mlir::Value index);
  mlir::AffineExpr of(Size size);
  mlir::Value valueOf(mlir::AffineExpr expression);

  /// One loop nest over a shape.
  void forEach(llvm::ArrayRef<Size> shape, llvm::function_ref<void(Position)> body);
  /// The same, carrying values from `inits` through the iterations.
  llvm::SmallVector<mlir::Value>
  reduce(llvm::ArrayRef<Size> shape, mlir::ValueRange inits,
         llvm::function_ref<llvm::SmallVector<mlir::Value>(Position, mlir::ValueRange)> body);

  mlir::Value load(mlir::Value buffer, llvm::ArrayRef<mlir::AffineExpr> position);
  void store(mlir::Value scalar, mlir::Value buffer, llvm::ArrayRef<mlir::AffineExpr> position);

  /// An element of a tensor, in its arithmetic type: f32 for the 16-bit floats.
  onnx::Number read(mlir::Value tensor, llvm::ArrayRef<mlir::AffineExpr> position);
  /// Converts a number to the element type of a tensor that has a buffer, and stores it.
  void write(onnx::Number number, mlir::Value tensor, llvm::ArrayRef<mlir::AffineExpr> position);
  /// A constant in the arithmetic type of a tensor's element type.
  onnx::Number number(double value, mlir::Type elementType);
  /// The lowest or highest value of that type; for floats an infinity.
  onnx::Number extreme(bool highest, mlir::Type elementType);

  /// Where a position in `result` lies in a `shape` that is broadcast to it.
  Position broadcast(llvm::ArrayRef<mlir::AffineExpr> position, llvm::ArrayRef<Size> result,
                     llvm::ArrayRef<Size> shape);
  /// That element of a tensor, as it is stored. A tensor of one constant value needs no load.
  mlir::Value loadBroadcast(mlir::Value tensor, llvm::ArrayRef<mlir::AffineExpr> position,
                            llvm::ArrayRef<Size> result);

private:
  bool isAffine(llvm::ArrayRef<mlir::AffineExpr> position) const;
  std::pair<mlir::AffineMap, llvm::SmallVector<mlir::Value>>
  asMap(llvm::ArrayRef<mlir::AffineExpr> position) const;
  llvm::SmallVector<mlir::Value> valuesOf(llvm::ArrayRef<mlir::AffineExpr> position);

  Lowering &lowering;
  mlir::ImplicitLocOpBuilder &builder;
  /// Loop indices are dims; everything else is a symbol.
  llvm::SmallVector<mlir::Value> dims, symbols;
};

} // namespace stairwell
