#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/StringMap.h"

#include <chrono>
#include <vector>

namespace stairwell {

/// The calls, loop nests and copies in which a function spends its time, in order.
std::vector<mlir::Operation *> timedOps(mlir::func::FuncOp function);

/// Collects the times of the generated code that this thread runs.
class Timers {
public:
  using Clock = std::chrono::steady_clock;
  struct Total {
    Clock::duration time{};
    int64_t calls = 0;
  };
  struct Event {
    int64_t timer;
    /// From the start of the run.
    Clock::duration start;
    Clock::duration time;
  };

  /// Puts calls of `functions()` around each op. The timers are numbered as the ops are.
  static void insert(mlir::ModuleOp module, llvm::ArrayRef<mlir::Operation *> ops);
  static llvm::StringMap<void *> functions();

  explicit Timers(size_t count) : sums(count) {}

  /// Must come before each run. It forgets the events, but not the totals.
  void beginRun();
  void clearTotals() { std::ranges::fill(sums, Total()); }
  const std::vector<Total> &totals() const { return sums; }
  const std::vector<Event> &events() const { return log; }

private:
  static void start();
  static void stop(int64_t timer);

  std::vector<Total> sums;
  std::vector<Event> log;
  Clock::time_point runStart, timerStart;
};

} // namespace stairwell
