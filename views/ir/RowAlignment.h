#pragma once

#include "compiler_core/records/Diff.pb.h"
#include "views/ir/CodeListing.h"

#include <array>

namespace stairwell {

enum Side { Left, Right };

/// A line of either side, or a pair.
struct Row {
  /// -1 for none.
  std::array<int, 2> lines{-1, -1};
  /// Aligned by lineage: the number of the op, with what it became, that it is part of. Or -1.
  int band = -1;
  bool differs = false;
  /// It only makes a constant or a buffer.
  bool isMinor = false;
};

/// Either listing may be null; with both there must be a diff. With one, a diff only marks it.
std::vector<Row> alignRows(std::array<const CodeListing *, 2> listings, const records::Diff *diff);

/// Leaves out the lines that are not `shown`. An empty vector shows all of its side.
void narrowRows(std::vector<Row> &rows, const std::array<std::vector<bool>, 2> &shown);

/// For one column: the old lines of each change go above the new ones.
void stackRows(std::vector<Row> &rows, const std::function<bool(const Row &)> &isPairOfLines);

/// Makes minor the long runs of constants in a text that has no change to show.
void foldConstants(std::vector<Row> &rows, const CodeListing &listing, Side side);

} // namespace stairwell
