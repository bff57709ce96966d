// Each open node is a level that is laid out on its own, innermost first, and is then one item of
// the level around it. The time therefore grows with the number of open groups, and a closed one
// costs nothing. The price is that a level orders its entries without knowing where they come from,
// so edges may cross just outside a group.
//
// An edge is a chain of wires: out through the levels around its source, across the level that both
// ends share, and in through those around its user. If any of them is overlong, the edge becomes a
// stub, a row in the user that names the source.
#include "compiler_core/queries/graph/GraphLayout.h"

#include "compiler_core/queries/graph/LevelLayout.h"
#include "compiler_core/queries/graph/NodeBoxes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

#include <set>

namespace stairwell {
namespace {

using Graph = records::Graph;
using Node = Graph::Node;

constexpr int mostGroupOutputs = 3, mostStubRows = 4;
constexpr float margin = 14;

struct Flow {
  int from;
  int output;
  int to;
  /// Each with the node whose level it is in.
  std::vector<std::pair<int, Level::Wire>> wires;
  bool isStub = false;
};

class NestedLayout {
public:
  explicit NestedLayout(Graph &graph)
      : graph(graph), shownAs(graph.nodes_size(), -1), positionOf(graph.nodes_size()) {}

  llvm::Error run() {
    findShown(0, -1);
    findFlows();
    chooseStubs();
    addStubRows();
    llvm::Expected<Level::Item> whole = arrange(0);
    if (!whole)
      return whole.takeError();
    position(0, {});
    addEdges();
    return llvm::Error::success();
  }

private:
  Node &node(int index) { return *graph.mutable_nodes(index); }

  void findShown(int index, int closedAround) {
    shownAs[index] = closedAround < 0 ? index : closedAround;
    if (closedAround < 0 && node(index).open())
      levels[index].items.resize(node(index).children_size());
    else
      closedAround = shownAs[index];
    for (auto [position, child] : llvm::enumerate(node(index).children())) {
      positionOf[child] = position;
      findShown(child, closedAround);
    }
  }

  /// A closed group shows the outputs of its nodes that are used outside it.
  int shownOutput(const Graph::Source &source) {
    int shown = shownAs[source.node()];
    if (shown < 0 || shown == source.node() || source.output() < 0)
      return source.output();
    Node &group = node(shown);
    auto [slot, isNew] = groupOutputs.try_emplace({source.node(), source.output()},
                                                  std::min(group.outputs_size(), mostGroupOutputs));
    if (isNew && group.outputs_size() < mostGroupOutputs) {
      *group.add_outputs() = node(source.node()).outputs(source.output());
    } else if (isNew && group.outputs_size() == mostGroupOutputs) {
      group.add_outputs()->set_label("…");
      group.mutable_outputs(mostGroupOutputs)->set_op(-1);
    }
    return slot->second;
  }

  void findFlows() {
    std::set<std::tuple<int, int, int>> seen;
    for (int user = 0; user < graph.nodes_size(); ++user)
      for (const Graph::Source &source : node(user).inputs()) {
        int from = shownAs[source.node()], to = shownAs[user];
        if (to < 0 || from == to)
          continue;
        Flow flow{from < 0 ? source.node() : from, shownOutput(source), to, {}};
        if (!seen.emplace(flow.from, flow.output, flow.to).second)
          continue;
        flow.isStub = from < 0 || node(from).open() || node(to).open() || !findWires(flow);
        flows.push_back(std::move(flow));
      }
  }

  std::vector<int> ancestry(int index) {
    std::vector<int> chain{index};
    while (chain.back() != 0)
      chain.push_back(node(chain.back()).parent());
    return chain;
  }

  /// False for a flow that runs backward.
  bool findWires(Flow &flow) {
    int value = values.try_emplace({flow.from, flow.output}, values.size()).first->second;
    std::vector<int> up = ancestry(flow.from), down = ancestry(flow.to);
    while (up.back() == down.back()) {
      up.pop_back();
      down.pop_back();
    }
    if (positionOf[up.back()] > positionOf[down.back()])
      return false;
    auto add = [&](int child, int from, int to) {
      flow.wires.push_back({node(child).parent(), {value, from, to}});
    };
    for (int child : llvm::drop_end(up))
      add(child, positionOf[child], Level::outside);
    add(up.back(), positionOf[up.back()], positionOf[down.back()]);
    for (int child : llvm::reverse(llvm::drop_end(down)))
      add(child, Level::outside, positionOf[child]);
    return true;
  }

  void wireLevels() {
    for (Level &level : llvm::make_second_range(levels))
      level.wires.clear();
    for (const Flow &flow : flows)
      if (!flow.isStub)
        for (auto [parent, wire] : flow.wires)
          levels[parent].wires[wire];
  }

  void chooseStubs() {
    wireLevels();
    std::set<std::pair<int, Level::Wire>> overlong;
    for (auto &[parent, level] : levels) {
      level.assignRanks();
      for (Level::Wire wire : level.overlongWires())
        overlong.emplace(parent, wire);
    }
    for (Flow &flow : flows)
      flow.isStub |= llvm::any_of(flow.wires, [&](auto &wire) { return overlong.contains(wire); });
    wireLevels();
  }

  void addStubRows() {
    std::map<int, llvm::SetVector<int>> farSources, farUsers;
    for (const Flow &flow : flows)
      if (flow.isStub) {
        farSources[flow.to].insert(flow.from);
        farUsers[flow.from].insert(flow.to);
      }
    auto addRow = [&](int index, const std::string &text, int target) {
      Graph::Row &row = *node(index).add_rows();
      row.set_kind(Graph::Row::STUB);
      row.set_text(text);
      row.set_target(target);
    };
    auto nameOf = [&](int index) {
      const Node &named = node(index);
      return named.names().empty() || named.kind() == Node::OUTPUT ? named.title() : named.names(0);
    };
    auto andMore = [](size_t count) { return count > 0 ? "  +" + std::to_string(count) : ""; };
    for (const auto &[user, sources] : farSources) {
      size_t rows = std::min<size_t>(sources.size(), mostStubRows);
      for (size_t row = 0; row < rows; ++row)
        addRow(user,
               "↘ " + nameOf(sources[row]) + andMore(row + 1 == rows ? sources.size() - rows : 0),
               sources[row]);
    }
    for (const auto &[source, users] : farUsers)
      addRow(source, nameOf(users.front()) + andMore(users.size() - 1) + " ↘", users.front());
  }

  static Point inset(int index) { return {margin, index == 0 ? margin : titleHeight + 6}; }

  /// Sizes a node and places everything in it, from (0, 0).
  llvm::Expected<Level::Item> arrange(int index) {
    Level::Item item;
    if (!node(index).open()) {
      Graph::Box bounds = arrangeNode(node(index));
      item.width = bounds.width();
      item.height = bounds.height();
      item.exitInset = bounds.height() - node(index).box().height();
      for (auto [position, output] : llvm::enumerate(node(index).outputs()))
        if (auto value = values.find({index, position}); value != values.end())
          item.exits[value->second] = output.box().x() + output.box().width() / 2;
      return item;
    }

    Level &level = levels[index];
    for (auto [child, slot] : llvm::zip(node(index).children(), level.items)) {
      llvm::Expected<Level::Item> inner = arrange(child);
      if (!inner)
        return inner.takeError();
      inner->rank = slot.rank;
      slot = std::move(*inner);
    }
    if (llvm::Error error = level.place())
      return error;
    float heading = index == 0 ? 0 : titleWidth(node(index).title());
    item.width = std::max(level.whole.width + 2 * margin, heading);
    item.height = inset(index).y + level.whole.height + margin;
    origins[index] = {(item.width - level.whole.width) / 2, inset(index).y};
    for (auto [value, x] : level.whole.entries)
      item.entries[value] = x + origins[index].x;
    for (auto [value, x] : level.whole.exits)
      item.exits[value] = x + origins[index].x;
    node(index).clear_rows();
    setBox(*node(index).mutable_box(), 0, 0, item.width, item.height);
    setBox(*node(index).mutable_title_box(), 0, 0, heading, titleHeight);
    return item;
  }

  void position(int index, Point corner) {
    moveNode(node(index), corner.x, corner.y);
    if (!node(index).open())
      return;
    Point origin = origins[index] = {corner.x + origins[index].x, corner.y + origins[index].y};
    for (auto [child, item] : llvm::zip(node(index).children(), levels[index].items))
      position(child, {origin.x + item.corner.x, origin.y + item.corner.y});
  }

  void addEdges() {
    for (const Flow &flow : flows) {
      Graph::Edge &edge = *graph.add_edges();
      edge.set_from(flow.from);
      edge.set_output(flow.output);
      edge.set_to(flow.to);
      if (flow.isStub)
        continue;
      std::vector<Point> route;
      for (auto [parent, wire] : flow.wires)
        for (Point point : levels[parent].wires[wire]) {
          point = {point.x + origins[parent].x, point.y + origins[parent].y};
          auto inLine = [&](Point other) { return std::abs(other.x - point.x) < 0.01F; };
          if (route.size() >= 2 && inLine(route.back()) && inLine(route.end()[-2]))
            route.pop_back();
          route.push_back(point);
        }
      for (Point point : route) {
        edge.add_points(point.x);
        edge.add_points(point.y);
      }
    }
  }

  Graph &graph;
  /// For each node: itself, the closed node that hides it, or -1 if it is left out.
  std::vector<int> shownAs;
  /// Among its parent's children.
  std::vector<int> positionOf;
  std::map<std::pair<int, int>, int> groupOutputs;
  /// Numbers each shown output.
  std::map<std::pair<int, int>, int> values;
  std::vector<Flow> flows;
  std::map<int, Level> levels;
  /// Where each level's (0, 0) is.
  std::map<int, Point> origins;
};

} // namespace

llvm::Error layOutGraph(Graph &graph) { return NestedLayout(graph).run(); }

} // namespace stairwell
