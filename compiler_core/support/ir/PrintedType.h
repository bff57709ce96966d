#pragma once

#include <mlir/IR/BuiltinTypes.h>

namespace stairwell {

inline constexpr llvm::StringLiteral printedTypeDialect = "printed";

/// A type that is known only by its text, which may be empty.
inline mlir::Type printedType(mlir::MLIRContext *context, llvm::StringRef text) {
  return mlir::OpaqueType::get(mlir::StringAttr::get(context, printedTypeDialect), text);
}

/// The text of that or any other type.
inline std::string spellingOf(mlir::Type type) {
  if (auto opaque = mlir::dyn_cast<mlir::OpaqueType>(type);
      opaque && opaque.getDialectNamespace() == printedTypeDialect)
    return opaque.getTypeData().str();
  std::string text;
  llvm::raw_string_ostream(text) << type;
  return text;
}

} // namespace stairwell
