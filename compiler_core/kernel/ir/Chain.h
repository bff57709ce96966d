#pragma once

#include "compiler_core/kernel/ir/Banding.h"

#include "llvm/Support/Error.h"

#include <deque>

namespace stairwell::kernel {

/// Formulas and joins that advance together. It is built from the last to the first, since each
/// must keep ahead of its readers. Nothing in it depends on how many rows a band has.
class Chain {
public:
  Chain() = default;
  /// Members point to each other.
  Chain(const Chain &) = delete;
  Chain(Chain &&) = default;

  /// A number of rows for each row of the last member.
  struct Pace {
    int64_t rows = 1, per = 1;
    bool operator==(const Pace &) const = default;
  };
  struct Member {
    /// In the round `t` it computes that many rows, from `t * rowsAt(band) + lead` on.
    int64_t rowsAt(int64_t band) const { return band * pace.rows / pace.per; }

    /// Whether a result's window is one buffer for all rounds, in which the halo slides up.
    /// Otherwise it shares its bytes with other windows, and only the halo is saved apart.
    bool slides(unsigned result, int64_t band) const { return 2 * halos[result] >= rowsAt(band); }

    mlir::Operation *op;
    Banding banding;
    Pace pace{};
    int64_t lead = 0;
    /// For each result: how many rows from before a round are read in it.
    llvm::SmallVector<int64_t, 2> halos{};
    /// The later member in whose rows its result can be computed, or null.
    const Member *join = nullptr;
  };

  /// Says why it cannot run in bands.
  static llvm::Expected<Chain> of(BandsOp op);

  /// `choices` are the op's bandings. False, with no change, if none suits its readers.
  bool prepend(mlir::Operation *op, llvm::ArrayRef<Banding> choices);

  /// The first round, and the one after the last.
  std::pair<int64_t, int64_t> roundsAt(int64_t band) const;

  std::deque<Member> members;
  /// The rows of a band must be a multiple of it.
  int64_t grain = 1;

private:
  /// What a reader needs in round 0: from `first`, to `end` rows past a band of the tensor's.
  struct Demand {
    std::optional<unsigned> axis;
    Pace pace;
    int64_t first, end;
  };
  std::optional<Member> fit(mlir::Operation *op, const Banding &banding) const;

  llvm::DenseMap<mlir::Value, llvm::SmallVector<Demand, 1>> demands;
};

} // namespace stairwell::kernel
