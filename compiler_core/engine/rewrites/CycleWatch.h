#pragma once

#include "compiler_core/support/ir/RewriteWatch.h"

#include "llvm/ADT/SetVector.h"

namespace stairwell {

/// Finds patterns that undo each other, and bars them if the pass would otherwise never end. It
/// only counts, until a pass has made several rewrites for each op.
class CycleWatch : public RewriteWatch {
public:
  using RewriteWatch::RewriteWatch;

  bool allows(const mlir::Pattern &pattern) override { return !barred.contains(&pattern); }
  void onRewrite(const Rewrite &rewrite) override;

  /// A sentence that names them; empty if there are none.
  const std::string &cycle() const { return finding; }
  mlir::Location cyclePlace() const { return place; }

private:
  /// From one rewrite, until the IR is the same again.
  struct Round {
    const mlir::Pattern *first;
    size_t structure;
    int triesLeft;
    llvm::SetVector<const mlir::Pattern *> patterns{};
    llvm::SmallVector<std::string> steps{};
  };

  void follow(const Rewrite &rewrite);

  int64_t count = 0, ops = 0, nextCheck = 64;
  std::optional<Round> round;
  llvm::SmallPtrSet<const mlir::Pattern *, 4> barred;
  std::string finding;
  mlir::Location place = top->getLoc();
};

} // namespace stairwell
