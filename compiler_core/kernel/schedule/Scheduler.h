#pragma once

#include "compiler_core/kernel/ir/Product.h"
#include "compiler_core/kernel/schedule/CostModel.h"

namespace stairwell::kernel {

/// On a module: a dictionary from kernels' keys to the schedules that they are to get.
inline constexpr llvm::StringLiteral overridesAttrName = "kernel.schedules";

/// Names what a kernel computes. Its place, its label, its schedule and the values of its weights
/// make no difference, so equal layers have one key.
std::string keyOf(FormulaOp formula);

/// Gives formulas their schedules.
class Scheduler {
public:
  explicit Scheduler(mlir::Operation *module, bool allowsWinograd = true);

  /// Gives it the override for its key, or else what the cost model finds. An override that it
  /// cannot follow is an error.
  mlir::LogicalResult schedule(FormulaOp op) const;

  const krnl::Target target;
  const bool allowsWinograd;

private:
  Schedule choose(const Formula &formula) const;

  mlir::DictionaryAttr overrides;
};

/// By default, the cost model chooses the tile too. Nothing if no microkernel takes its types.
std::optional<Schedule> scheduleProduct(const Product &product, const Formula &formula,
                                        const krnl::Target &target,
                                        std::optional<RegisterTile> tile = std::nullopt);

} // namespace stairwell::kernel
