#pragma once

#include "mlir/IR/Builders.h"

namespace stairwell {

/// An op as some opset spells it, on its way into the onnx dialect.
class PendingOp {
public:
  using Values = llvm::SmallVector<mlir::Value>;

  /// Gives numbers in attributes the types that the dialect uses.
  PendingOp(mlir::OpBuilder &builder, mlir::OperationState &state, int64_t opset);

  llvm::StringRef type() const { return state.name.stripDialect(); }
  void rename(llvm::StringRef opType);

  /// Null for an absent one.
  mlir::Value operand(unsigned index) const;
  void setOperand(unsigned index, mlir::Value value);
  bool hasResult(unsigned index) const;

  /// Removes an attribute and returns it. One of another kind stays, for `finish` to report.
  template <typename Kind>
  Kind take(llvm::StringRef name) {
    auto attribute = mlir::dyn_cast_if_present<Kind>(state.attributes.get(name));
    if (attribute)
      state.attributes.erase(name);
    return attribute;
  }
  std::optional<int64_t> takeInteger(llvm::StringRef name);
  /// A number, or a list of them, as a constant of f32 or i64; null if there is none.
  mlir::Value takeAsConstant(llvm::StringRef name);
  /// Moves such an attribute to an operand, if the op has it.
  void moveToOperand(llvm::StringRef name, unsigned index);
  void setText(llvm::StringRef name, llvm::StringRef text);
  mlir::NamedAttribute integerAttribute(llvm::StringRef name, int64_t value);

  mlir::Value constant(mlir::ElementsAttr value);
  mlir::Value integers(llvm::ArrayRef<int64_t> values);
  /// Another op before this one. Its element type is by default its first operand's.
  mlir::Value add(llvm::StringRef opType, mlir::ValueRange operands,
                  llvm::ArrayRef<mlir::NamedAttribute> attributes = {}, mlir::Type element = {});
  mlir::Value shapeOf(mlir::Value tensor);
  mlir::Value reshape(mlir::Value tensor, mlir::Value shape);

  /// Builds the op as it now stands, with every absent operand and result spelled out.
  mlir::FailureOr<Values> finish();
  mlir::FailureOr<Values> finishAsCustom();
  mlir::InFlightDiagnostic fail() const { return mlir::emitError(state.location); }

  mlir::OpBuilder &builder;
  mlir::OperationState &state;
  const int64_t opset;
};

} // namespace stairwell
