// A rank is a row of items. A wire that skips ranks has a waypoint in each, and all wires of one
// value share their waypoints, so a value with many users is one trunk with branches.
//
// Ranks are chosen here, since they tell which wires are too long before any time is spent on them.
// dot is given a graph whose edges all span one rank, and does the hard part: it orders each rank
// for few crossings and chooses the x of everything. Its router is left out, as it is the slowest
// part and cannot end an edge at a given place. Wires run straight through the ranks and bend only
// in the gaps between them, where there is nothing to hit.
#include "compiler_core/queries/graph/LevelLayout.h"

#include "compiler_core/queries/graph/Graphviz.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <set>

namespace stairwell {
namespace {

constexpr int longestWireInRanks = 40;
constexpr float smallestGap = 18, largestGap = 70, gapPerSidestep = 0.12F;
constexpr float entrySpacing = 22, waypointWidth = 2;
constexpr float pointsPerInch = 72;

/// An item or a waypoint, as dot sees it.
struct Spot {
  int rank = 0;
  float width = waypointWidth;
  /// From its left side to the line that its edges should follow.
  float axis = waypointWidth / 2;
  float x = 0;
};

float axisOf(const Level::Item &item) {
  if (item.entries.empty())
    return item.width / 2;
  auto nearestToMiddle = [&](const std::map<int, float> &ports) {
    float nearest = ports.empty() ? item.width / 2 : ports.begin()->second;
    for (auto [value, x] : ports)
      if (std::abs(x - item.width / 2) < std::abs(nearest - item.width / 2))
        nearest = x;
    return nearest;
  };
  return (nearestToMiddle(item.entries) + nearestToMiddle(item.exits)) / 2;
}

class Placer {
public:
  explicit Placer(Level &level) : level(level) {}

  llvm::Error place() {
    addSpots();
    llvm::Expected<GraphvizLayout> layout = GraphvizLayout::create(dotText(), "dot");
    if (!layout)
      return layout.takeError();
    float left = INFINITY;
    for (auto [index, spot] : llvm::enumerate(spots)) {
      spot.x = layout->xOf(std::to_string(index));
      left = std::min(left, spot.x - spot.axis);
    }
    pushApart();
    for (Spot &spot : spots) {
      spot.x -= left;
      level.whole.width = std::max(level.whole.width, spot.x - spot.axis + spot.width);
    }
    for (auto [item, spot] : llvm::zip(level.items, spots))
      item.corner.x = spot.x - spot.axis;
    spreadEntries();
    stackRanks();
    route();
    return llvm::Error::success();
  }

private:
  void addSpots() {
    for (const Level::Item &item : level.items)
      spots.push_back({.rank = item.rank, .width = item.width, .axis = axisOf(item)});
    std::map<std::pair<int, int>, int> waypoints;
    for (const Level::Wire &wire : llvm::make_first_range(level.wires)) {
      std::vector<int> &path = paths[wire];
      for (int rank = level.rankOfSource(wire), last = level.rankOfUser(wire); rank <= last;
           ++rank) {
        int spot = path.empty() ? wire.from : rank == last ? wire.to : Level::outside;
        if (spot == Level::outside) {
          auto [waypoint, isNew] = waypoints.try_emplace({wire.value, rank}, spots.size());
          if (isNew)
            spots.push_back({.rank = rank});
          spot = waypoint->second;
        }
        if (!path.empty())
          steps.emplace(path.back(), spot);
        path.push_back(spot);
      }
    }
  }

  /// dot may draw a part that nothing joins to the others in another rank, and so over them.
  void pushApart() {
    constexpr float leastGap = 12;
    auto order = llvm::to_vector(llvm::make_pointer_range(spots));
    std::ranges::sort(order, {},
                      [](const Spot *spot) { return std::tuple(spot->rank, spot->x, spot); });
    for (auto [before, spot] : llvm::zip(order, llvm::drop_begin(order)))
      if (before->rank == spot->rank)
        spot->x =
            std::max(spot->x, before->x - before->axis + before->width + leastGap + spot->axis);
  }

  bool isItem(int spot) const { return spot < std::ssize(level.items); }

  std::string dotText() const {
    std::string text;
    llvm::raw_string_ostream dot(text);
    dot << "digraph { splines=none; nodesep=0.3; nslimit=12; node [shape=box fixedsize=true "
           "label=\"\"]\n";
    // The width is made even about the axis, since dot lines up centres.
    for (auto [index, spot] : llvm::enumerate(spots))
      dot << llvm::formatv("{0} [width={1:f3}]\n", index,
                           2 * std::max(spot.axis, spot.width - spot.axis) / pointsPerInch);
    llvm::IntEqClasses parts(spots.size());
    for (auto [from, to] : steps) {
      // Trunks are straight, then the main line; a branch gives way to both.
      int weight = isItem(from) != isItem(to) ? 1 : isItem(from) ? 4 : 8;
      if (spots[from].rank < 0 || spots[to].rank == level.rankCount)
        weight = isItem(from) || isItem(to) ? 8 : 1;
      dot << llvm::formatv("{0} -> {1} [weight={2}]\n", from, to, weight);
      parts.join(from, to);
    }
    // dot would start each unconnected part in its first rank. A ruler holds them in theirs.
    parts.compress();
    if (parts.getNumClasses() > 1) {
      dot << "node [width=0.01]; edge [weight=0]\n";
      for (int rank = 0; rank <= level.rankCount; ++rank)
        dot << llvm::formatv("r{0} -> r{1}\n", rank, rank + 1);
      std::set<unsigned> held;
      for (auto [index, spot] : llvm::enumerate(spots))
        if (held.insert(parts[index]).second)
          dot << llvm::formatv("r{0} -> {1}\n", spot.rank + 1, index);
    }
    dot << "}\n";
    return text;
  }

  /// A gap is taller where wires go far sideways in it.
  void stackRanks() {
    std::vector<float> heights(level.rankCount), gapsAbove(level.rankCount + 1);
    for (const Level::Item &item : level.items)
      heights[item.rank] = std::max(heights[item.rank], item.height);
    for (const auto &[wire, path] : paths)
      for (auto [from, to] : llvm::zip(path, llvm::drop_begin(path))) {
        float sidestep = std::abs(exitX(from, wire.value) - entryX(to, wire.value));
        float least = spots[from].rank < 0 || spots[to].rank == level.rankCount
                          ? std::min(sidestep, smallestGap / 2)
                          : smallestGap;
        float &gap = gapsAbove[spots[to].rank];
        gap = std::max(gap, std::min(least + sidestep * gapPerSidestep, largestGap));
      }
    float y = 0;
    for (int rank = 0; rank < level.rankCount; ++rank) {
      tops.push_back(y += std::max(gapsAbove[rank], rank == 0 ? 0 : smallestGap));
      bottoms.push_back(y += heights[rank]);
    }
    level.whole.height = y + gapsAbove.back();
    for (Level::Item &item : level.items)
      item.corner.y = tops[item.rank];
  }

  float entryX(int spot, int value) const {
    return isItem(spot) ? level.items[spot].corner.x + level.items[spot].entries.at(value)
                        : spots[spot].x;
  }

  float exitX(int spot, int value) const {
    if (!isItem(spot))
      return spots[spot].x;
    const Level::Item &item = level.items[spot];
    auto exit = item.exits.find(value);
    return item.corner.x + (exit == item.exits.end() ? item.width / 2 : exit->second);
  }

  /// Wires enter an item in the order in which they come, so that they do not cross there.
  void spreadEntries() {
    std::map<int, std::vector<std::pair<float, int>>> arrivals;
    for (const auto &[wire, path] : paths)
      if (wire.to != Level::outside && !level.items[wire.to].entries.contains(wire.value))
        arrivals[wire.to].emplace_back(exitX(path.end()[-2], wire.value), wire.value);
    for (auto &[index, wires] : arrivals) {
      llvm::sort(wires);
      Level::Item &item = level.items[index];
      float spacing = std::min(entrySpacing, item.width / static_cast<float>(wires.size() + 1));
      // One that comes from nearly straight above stays straight.
      if (float x = wires.front().first - item.corner.x;
          wires.size() == 1 && std::abs(x - item.width / 2) < entrySpacing / 2) {
        item.entries[wires.front().second] = x;
        continue;
      }
      float middle = static_cast<float>(wires.size() - 1) / 2;
      for (auto [position, wire] : llvm::enumerate(wires))
        if (wires.size() == 2 && std::abs(wire.first - spots[index].x) < 1)
          middle = static_cast<float>(position);
      for (auto [position, wire] : llvm::enumerate(wires))
        item.entries[wire.second] =
            item.width / 2 + spacing * (static_cast<float>(position) - middle);
    }
  }

  void route() {
    for (const auto &[wire, path] : paths) {
      std::vector<Point> &points = level.wires[wire];
      for (int spot : path) {
        int rank = spots[spot].rank;
        float x = exitX(spot, wire.value);
        if (rank < 0) {
          points.push_back({level.whole.entries[wire.value] = x, 0});
        } else if (rank == level.rankCount) {
          points.push_back({level.whole.exits[wire.value] = x, level.whole.height});
        } else if (spot == wire.to) {
          points.push_back({entryX(spot, wire.value), tops[rank]});
        } else {
          float start = isItem(spot) ? level.items[spot].height - level.items[spot].exitInset : 0;
          points.insert(points.end(), {{x, tops[rank] + start}, {x, bottoms[rank]}});
        }
      }
    }
  }

  Level &level;
  /// Items first, under their own indices.
  std::vector<Spot> spots;
  std::map<Level::Wire, std::vector<int>> paths;
  std::set<std::pair<int, int>> steps;
  std::vector<float> tops, bottoms;
};

} // namespace

void Level::assignRanks() {
  std::vector<std::vector<int>> sources(items.size()), users(items.size());
  std::vector<bool> fedFromOutside(items.size());
  for (const Wire &wire : llvm::make_first_range(wires))
    if (wire.from == outside) {
      fedFromOutside[wire.to] = true;
    } else if (wire.to != outside) {
      sources[wire.to].push_back(wire.from);
      users[wire.from].push_back(wire.to);
    }
  for (auto [item, used] : llvm::zip(items, sources)) {
    for (int source : used)
      item.rank = std::max(item.rank, items[source].rank + 1);
    rankCount = std::max(rankCount, item.rank + 1);
  }
  // What could be in the first rank only because it needs nothing sinks to just above its users,
  // with the chain that it starts.
  std::vector<bool> floats(items.size());
  for (size_t index = 0; index < items.size(); ++index)
    floats[index] = !fedFromOutside[index] &&
                    llvm::all_of(sources[index], [&](int source) { return floats[source]; });
  for (size_t index = items.size(); index-- > 0;)
    if (floats[index] && !users[index].empty()) {
      int lowest = rankCount;
      for (int user : users[index])
        lowest = std::min(lowest, items[user].rank - 1);
      items[index].rank = lowest;
    }
}

std::vector<Level::Wire> Level::overlongWires() const {
  auto length = [&](const Wire &wire) { return rankOfUser(wire) - rankOfSource(wire); };
  auto waypointCount = [&](int limit) {
    std::map<int, int> trunks;
    for (const Wire &wire : llvm::make_first_range(wires))
      if (length(wire) <= limit)
        trunks[wire.value] = std::max(trunks[wire.value], length(wire) - 1);
    return llvm::sum_of(llvm::make_second_range(trunks), size_t{0});
  };
  int limit = longestWireInRanks;
  while (limit > 1 && waypointCount(limit) > 2 * items.size() + 100)
    limit = limit * 3 / 4;
  std::vector<Wire> overlong;
  llvm::copy_if(llvm::make_first_range(wires), std::back_inserter(overlong),
                [&](const Wire &wire) { return length(wire) > limit; });
  return overlong;
}

llvm::Error Level::place() {
  return items.empty() ? llvm::Error::success() : Placer(*this).place();
}

} // namespace stairwell
