#pragma once

#include "mlir/IR/Operation.h"

#include <memory>
#include <string>
#include <vector>

namespace stairwell {

namespace onnx {
class Shapes;
} // namespace onnx

/// Labels one function's values with their shapes. Where a type leaves sizes open, or even the
/// rank, they are inferred and spelt by the names of the inputs' sizes.
class SizeNames {
public:
  explicit SizeNames(mlir::Operation *function);
  ~SizeNames();

  /// As `shapeLabel` writes it.
  std::string labelOf(mlir::Value value) const;

private:
  std::unique_ptr<onnx::Shapes> shapes;
};

} // namespace stairwell
