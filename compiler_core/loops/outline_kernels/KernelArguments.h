#pragma once

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

#include <optional>

namespace stairwell {

/// The attributes that say how `nest` uses each of `arguments`, which it takes from outside.
/// Nothing if it writes bytes that it also knows by another name, as a kernel must not.
std::optional<llvm::SmallVector<mlir::DictionaryAttr>>
describeArguments(mlir::Operation *nest, llvm::ArrayRef<mlir::Value> arguments);

} // namespace stairwell
