#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace stairwell {

/// A position in each of two sequences.
struct Match {
  int32_t left;
  int32_t right;
};

/// A long common subsequence, in ascending order. It is close to the longest where the sequences
/// are alike, and takes near-linear time however much they differ.
std::vector<Match> align(llvm::ArrayRef<uint64_t> left, llvm::ArrayRef<uint64_t> right);

/// Calls `visit` with the beginning and the end of each stretch that lies between `matches`, or
/// between them and the ends of sequences whose sizes are `sizes`.
template <typename Visit>
void forEachGap(llvm::ArrayRef<Match> matches, Match sizes, Visit visit) {
  Match begin{0, 0};
  for (Match match : matches) {
    visit(begin, match);
    begin = {match.left + 1, match.right + 1};
  }
  visit(begin, sizes);
}

} // namespace stairwell
