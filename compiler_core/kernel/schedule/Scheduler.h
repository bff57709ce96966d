#pragma once

#include "compiler_core/kernel/ir/Product.h"
#include "compiler_core/kernel/ir/Steering.h"
#include "compiler_core/kernel/schedule/CostModel.h"

#include "llvm/ADT/StringSet.h"

namespace stairwell::kernel {

/// Names what a kernel computes. Its place, its label, its schedule and the values of its weights
/// make no difference, so equal layers have one key.
std::string keyOf(FormulaOp formula);

/// Of its first result, without the dynamic axes.
int64_t knownElementsOf(FormulaOp convolution);

/// Hears of each formula that gets a schedule on this thread while it lives. Packing makes some
/// that no stage shows as they are then. Only the newest watch hears.
class ScheduleWatch {
public:
  explicit ScheduleWatch(std::function<void(FormulaOp)> hear);
  ScheduleWatch(const ScheduleWatch &) = delete;
  ScheduleWatch &operator=(const ScheduleWatch &) = delete;
  ~ScheduleWatch();
};

/// Gives formulas their schedules.
class Scheduler {
public:
  explicit Scheduler(mlir::Operation *module, bool allowsWinograd = true);

  /// Gives it the override for its key, or else what the cost model finds. An override that it
  /// cannot follow is an error.
  mlir::LogicalResult schedule(FormulaOp op);
  Schedule choose(const Formula &formula) const;

  /// Notes that a formula has had its turn, with this scheduler or an earlier one.
  void notice(FormulaOp op);
  /// Takes the overrides off the module, with a warning if some were for no formula.
  void retireOverrides(mlir::Operation *module) const;

  const krnl::Target target;
  const bool allowsWinograd;
  /// Convolutions with this many `knownElementsOf`, or more, get no Winograd tiles above 2.
  int64_t smallTilesFrom = INT64_MAX;

private:
  mlir::DictionaryAttr overrides;
  llvm::StringSet<> noticed;
};

ProductSizes sizesOfProduct(const Product &product, const Formula &formula,
                            const Microkernel &microkernel);

/// By default, the cost model chooses the tile too. Nothing if no microkernel takes its types.
std::optional<Schedule> scheduleProduct(const Product &product, const Formula &formula,
                                        const krnl::Target &target,
                                        std::optional<RegisterTile> tile = std::nullopt);

} // namespace stairwell::kernel
