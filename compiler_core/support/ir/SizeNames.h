#pragma once

#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/ADT/StringExtras.h"

namespace stairwell {

/// The names of sizes by axis, from an `onnx.dim_params` such as "0:batch,1:sequence". It may be
/// null. Exporters write "?" for a size that has no name.
inline llvm::DenseMap<unsigned, llvm::StringRef> sizeNames(mlir::StringAttr dimParams) {
  llvm::DenseMap<unsigned, llvm::StringRef> names;
  for (llvm::StringRef entry : llvm::split(dimParams ? dimParams.getValue() : "", ',')) {
    auto [position, name] = entry.split(':');
    uint16_t axis = 0;
    if (!position.trim().getAsInteger(10, axis) && !name.empty() && name != "?")
      names[axis] = name;
  }
  return names;
}

} // namespace stairwell
