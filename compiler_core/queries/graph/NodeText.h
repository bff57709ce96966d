#pragma once

#include "compiler_core/records/Graph.pb.h"

#include "mlir/IR/BuiltinAttributeInterfaces.h"
#include "mlir/IR/Operation.h"

#include <string>

namespace stairwell {

/// Valid UTF-8 on one line, of at most `limit` bytes and an ellipsis.
std::string validText(llvm::StringRef text, size_t limit = 200);

/// "Conv" for an ONNX op; the full name for any other.
std::string opTitle(mlir::Operation *op);

/// "Conv + Add + Relu".
std::string joinedTitle(llvm::ArrayRef<std::string> titles);

records::Graph::Node::Category categoryOf(llvm::StringRef title);

/// The height of the bands of a chain, or of the loop that it has become. Null for other ops.
mlir::IntegerAttr bandHeightOf(mlir::Operation *op);

/// Also true of an absent operand and of a constant buffer.
bool isConstant(mlir::Operation *op);

/// Null unless the value is a constant tensor or buffer.
mlir::ElementsAttr weightOf(mlir::Value value);

/// "weight ⟨64×3×7×7⟩", or the values if they are few. Empty for an absent operand.
std::string constantText(mlir::Operation *constant);

std::string typeText(mlir::Type type);

/// "batch×128", with the element type unless it is f32. `sizeNames` stand for the unknown sizes.
std::string shapeLabel(mlir::Type type, llvm::ArrayRef<std::string> sizeNames = {});

/// A size that follows from the function's arguments, such as "batch·12"; "?" for any other.
std::string sizeText(mlir::OpFoldResult size);

/// One name for each size of an argument or of a new buffer; empty for other values.
std::vector<std::string> declaredSizeNames(mlir::Value value);

/// The body of the innermost loop that is alone in `op`, or null if `op` is not a loop. Appends the
/// range of each loop on the way.
mlir::Block *bodyOfNest(mlir::Operation *op, std::vector<std::string> &ranges);

} // namespace stairwell
