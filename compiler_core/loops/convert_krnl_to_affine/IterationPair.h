#pragma once

#include "compiler_core/loops/ir/ScheduledLoops.h"

#include <array>

namespace stairwell {

/// A constant, and then the factor of each variable.
struct LinearForm {
  llvm::SmallVector<int64_t, 16> terms;

  LinearForm(int64_t constant = 0) : terms{constant} {}
  std::optional<int64_t> constant() const;
  LinearForm operator+(const LinearForm &other) const;
  LinearForm operator-(const LinearForm &other) const { return *this + other * -1; }
  LinearForm operator*(int64_t factor) const;
};

/// Any two iterations of a nest, as integer constraints. Each has a variable for each scheduled
/// loop, which counts its steps. Values from outside the nest are the same in both.
class IterationPair {
public:
  enum Side { Earlier, Later };

  IterationPair(krnl::IterateOp nest, llvm::ArrayRef<krnl::ScheduledLoop> loops);

  const LinearForm &steps(Side side, unsigned level) const { return stepCounts[side][level]; }
  LinearForm valueOf(Side side, mlir::OpFoldResult index);
  LinearForm valueOf(Side side, mlir::AffineExpr expr, unsigned dimCount,
                     mlir::ValueRange operands);
  /// A new variable, from `lower` up to but without `upper`.
  LinearForm within(const LinearForm &lower, const LinearForm &upper);

  void requireZero(const LinearForm &form) { zeros.push_back(form); }
  void requireNonNegative(const LinearForm &form) { nonNegatives.push_back(form); }
  /// With less effort it may say yes where the answer is no. Most pairs of accesses are told apart
  /// by the divisors in one index, and most others even if the variables may be fractions.
  enum class Effort { Divisors, Fractions, Integers };
  bool isPossible(Effort effort = Effort::Integers) const;

  /// False once something has been taken to have any value, which it may not have.
  bool isExact = true;

private:
  LinearForm variable();
  LinearForm unknown();
  LinearForm translate(Side side, mlir::Value value);
  LinearForm counterOf(Side side, mlir::BlockArgument counter);
  LinearForm product(const LinearForm &left, const LinearForm &right);
  LinearForm quotient(const LinearForm &dividend, const LinearForm &divisor);
  bool isNeverNegative(const LinearForm &form) const;

  krnl::IterateOp nest;
  unsigned variableCount = 0;
  llvm::SmallVector<LinearForm, 0> zeros, nonNegatives;
  std::array<llvm::SmallVector<LinearForm, 0>, 2> stepCounts;
  std::array<llvm::DenseMap<mlir::Value, LinearForm>, 2> known;
};

} // namespace stairwell
