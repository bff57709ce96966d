// A pass may rewrite most of 200,000 lines, and exact algorithms take time in proportion to the
// size times the differences. So, for each stretch:
//
// 1. Equal ends are matched.
// 2. Keys that the other side lacks are dropped. After a lowering, that is most of them.
// 3. If much is left, *anchors* are sought: keys that occur equally often on both sides, whose n-th
//    occurrences probably correspond. The longest ascending run of these pairs is matched, and the
//    stretches between them are aligned in turn. This is patience diff, extended to the repeated
//    layers of a network, in which no line is unique.
// 4. What remains gets Myers' search, which after a bounded number of edits commits to the path
//    that has got furthest and starts again from there.

#include "compiler_core/stages/text/Alignment.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace stairwell {
namespace {

constexpr int32_t mostEdits = 256;
constexpr int mostAnchorRounds = 8;

struct Item {
  uint64_t key;
  int32_t position;
};
using Items = ArrayRef<Item>;

/// Matches the start of both sides, and returns how much of each it has dealt with.
Match searchBoundedly(Items left, Items right, std::vector<Match> &matches) {
  const int32_t leftSize = left.size();
  const int32_t rightSize = right.size();
  // Row d holds, for each count r <= d of right items skipped, the furthest left index that d edits
  // reach, or -1. The right index follows: left - (d - r) + r.
  std::vector<int32_t> reach;
  auto at = [&](int32_t edits, int32_t skipped) {
    return skipped < 0 || skipped > edits ? -1 : reach[edits * (edits + 1) / 2 + skipped];
  };
  // The left index just after the last edit, and how many right items were skipped before it.
  auto stepInto = [&](int32_t edits, int32_t skipped) -> std::pair<int32_t, int32_t> {
    if (edits == 0)
      return {0, 0};
    int32_t byLeft = at(edits - 1, skipped);
    byLeft = byLeft >= 0 && byLeft < leftSize ? byLeft + 1 : -1;
    int32_t byRight = at(edits - 1, skipped - 1);
    if (byRight - edits + 2 * skipped > rightSize)
      byRight = -1;
    return byLeft > byRight ? std::pair(byLeft, skipped) : std::pair(byRight, skipped - 1);
  };

  Match best{0, 0};
  int32_t bestEdits = 0;
  int32_t bestSkipped = 0;
  for (int32_t edits = 0; edits <= mostEdits && best.left + best.right < leftSize + rightSize;
       ++edits) {
    for (int32_t skipped = 0; skipped <= edits; ++skipped) {
      int32_t x = stepInto(edits, skipped).first;
      int32_t y = x - edits + 2 * skipped;
      while (x >= 0 && x < leftSize && y < rightSize && left[x].key == right[y].key)
        ++x, ++y;
      reach.push_back(x);
      if (x >= 0 && x + y > best.left + best.right)
        best = {x, y}, bestEdits = edits, bestSkipped = skipped;
    }
  }

  size_t first = matches.size();
  for (int32_t edits = bestEdits, skipped = bestSkipped; edits >= 0; --edits) {
    auto [start, skippedBefore] = stepInto(edits, skipped);
    for (int32_t x = at(edits, skipped) - 1; x >= start; --x)
      matches.push_back({left[x].position, right[x - edits + 2 * skipped].position});
    skipped = skippedBefore;
  }
  std::reverse(matches.begin() + first, matches.end());
  return best;
}

/// The longest run of `pairs`, which ascend on the left, that ascends on the right too.
std::vector<Match> longestAscending(ArrayRef<Match> pairs) {
  std::vector<int32_t> tails;
  std::vector<int32_t> previous(pairs.size());
  for (auto [index, pair] : enumerate(pairs)) {
    auto tail = partition_point(
        tails, [&, right = pair.right](int32_t other) { return pairs[other].right < right; });
    previous[index] = tail == tails.begin() ? -1 : *std::prev(tail);
    if (tail == tails.end())
      tails.push_back(index);
    else
      *tail = index;
  }
  std::vector<Match> run;
  for (int32_t index = tails.empty() ? -1 : tails.back(); index >= 0; index = previous[index])
    run.push_back(pairs[index]);
  std::ranges::reverse(run);
  return run;
}

void alignItems(Items left, Items right, int anchorRounds, std::vector<Match> &matches);

void alignMiddle(Items allLeft, Items allRight, int anchorRounds, std::vector<Match> &matches) {
  struct Occurrences {
    size_t left = 0;
    size_t paired = 0;
    SmallVector<int32_t, 2> right;
  };
  DenseMap<uint64_t, Occurrences> keys;
  for (const Item &item : allLeft)
    ++keys[item.key].left;
  std::vector<Item> left;
  std::vector<Item> right;
  for (const Item &item : allRight) {
    if (auto shared = keys.find(item.key); shared != keys.end()) {
      shared->second.right.push_back(right.size());
      right.push_back(item);
    }
  }
  std::vector<Match> pairs;
  for (const Item &item : allLeft) {
    Occurrences &key = keys[item.key];
    if (key.left == key.right.size())
      pairs.push_back({static_cast<int32_t>(left.size()), key.right[key.paired++]});
    if (!key.right.empty())
      left.push_back(item);
  }

  if (anchorRounds > 0 && !pairs.empty() && left.size() + right.size() > mostEdits) {
    Match sizes{static_cast<int32_t>(left.size()), static_cast<int32_t>(right.size())};
    forEachGap(longestAscending(pairs), sizes, [&](Match begin, Match end) {
      alignItems(Items(left).slice(begin.left, end.left - begin.left),
                 Items(right).slice(begin.right, end.right - begin.right), anchorRounds - 1,
                 matches);
      if (end.left < sizes.left)
        matches.push_back({left[end.left].position, right[end.right].position});
    });
    return;
  }
  for (Items restLeft = left, restRight = right; !restLeft.empty() && !restRight.empty();) {
    Match done = searchBoundedly(restLeft, restRight, matches);
    restLeft = restLeft.drop_front(done.left);
    restRight = restRight.drop_front(done.right);
  }
}

void alignItems(Items left, Items right, int anchorRounds, std::vector<Match> &matches) {
  for (; !left.empty() && !right.empty() && left.front().key == right.front().key;
       left = left.drop_front(), right = right.drop_front())
    matches.push_back({left.front().position, right.front().position});
  size_t suffix = 0;
  while (suffix < std::min(left.size(), right.size()) &&
         left.rbegin()[suffix].key == right.rbegin()[suffix].key)
    ++suffix;
  if (suffix < std::min(left.size(), right.size()))
    alignMiddle(left.drop_back(suffix), right.drop_back(suffix), anchorRounds, matches);
  for (auto [leftItem, rightItem] : zip(left.take_back(suffix), right.take_back(suffix)))
    matches.push_back({leftItem.position, rightItem.position});
}

SmallVector<Item, 32> toItems(ArrayRef<uint64_t> keys) {
  SmallVector<Item, 32> items;
  // The top bit goes, since DenseMap reserves the two largest keys.
  for (auto [position, key] : enumerate(keys))
    items.push_back({key & INT64_MAX, static_cast<int32_t>(position)});
  return items;
}

} // namespace

std::vector<Match> align(ArrayRef<uint64_t> left, ArrayRef<uint64_t> right) {
  std::vector<Match> matches;
  alignItems(toItems(left), toItems(right), mostAnchorRounds, matches);
  return matches;
}

} // namespace stairwell
