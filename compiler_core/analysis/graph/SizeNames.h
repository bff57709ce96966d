#pragma once

#include "mlir/IR/Operation.h"

#include <memory>
#include <string>
#include <vector>

namespace stairwell {

namespace onnx {
class Shapes;
} // namespace onnx

/// Spells the unknown sizes in one function by the names of its inputs' sizes, where they follow.
class SizeNames {
public:
  explicit SizeNames(mlir::Operation *function);
  ~SizeNames();

  /// One for each size of the value, or none.
  std::vector<std::string> of(mlir::Value value) const;

private:
  std::unique_ptr<onnx::Shapes> shapes;
};

} // namespace stairwell
