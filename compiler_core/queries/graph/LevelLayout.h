#pragma once

#include "llvm/Support/Error.h"

#include <map>
#include <vector>

namespace stairwell {

struct Point {
  float x = 0;
  float y = 0;
};

/// The children of one open node, and the values that pass among them.
struct Level {
  /// In a wire: the level's top, where values come in, and its bottom, where they leave.
  static constexpr int outside = -1;

  struct Item {
    float width = 0;
    float height = 0;
    /// Where along its bottom each value leaves it, from its left side.
    std::map<int, float> exits;
    /// Likewise along its top. Values that are not listed are spread out.
    std::map<int, float> entries;
    /// How far above the bottom its edges start, to pass under their labels.
    float exitInset = 0;
    int rank = 0;
    /// Set by `place`.
    Point corner;
  };

  /// Carries a value from one item to a later one.
  struct Wire {
    int value;
    int from;
    int to;
    auto operator<=>(const Wire &) const = default;
  };

  std::vector<Item> items;
  /// `place` gives each its route.
  std::map<Wire, std::vector<Point>> wires;
  /// Set by `place`: the size, and where each value crosses the top or the bottom.
  Item whole;

  /// Puts each item in a row below its sources.
  void assignRanks();
  /// The wires that would make the picture slow to lay out and hard to read. Needs the ranks.
  std::vector<Wire> overlongWires() const;
  llvm::Error place();

  int rankOfSource(const Wire &wire) const {
    return wire.from == outside ? -1 : items[wire.from].rank;
  }
  int rankOfUser(const Wire &wire) const {
    return wire.to == outside ? rankCount : items[wire.to].rank;
  }

  int rankCount = 0;
};

} // namespace stairwell
