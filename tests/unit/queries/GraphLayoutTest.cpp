#include "tests/unit/queries/DrawnGraph.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>

namespace stairwell {
namespace {

using Graph = records::Graph;
using Node = Graph::Node;
using testing::ElementsAre;

struct Op {
  std::string name;
  /// 0 is the input, and 1 the first op.
  std::vector<int> sources;
};

std::string modelOf(const std::vector<Op> &ops) {
  std::string text = "func.func @main_graph(%0: tensor<1xf32>) -> tensor<1xf32> {\n";
  for (auto [index, op] : llvm::enumerate(ops))
    text += llvm::formatv(
        "%{0} = \"onnx.Sum\"({1}) : ({2}) -> tensor<1xf32> loc(\"{3}\")\n", index + 1,
        llvm::join(
            llvm::map_range(op.sources, [](int source) { return "%" + std::to_string(source); }),
            ", "),
        llvm::join(std::vector<std::string>(op.sources.size(), "tensor<1xf32>"), ", "), op.name);
  return text + "return %" + std::to_string(ops.size()) + " : tensor<1xf32>\n}";
}

records::GraphRequest withGroups(records::GraphRequest::Groups groups) {
  records::GraphRequest request;
  request.set_groups(groups);
  return request;
}

std::vector<std::string> childrenOf(const Graph &graph, const Node &parent) {
  std::vector<std::string> titles;
  for (int child : parent.children())
    titles.push_back(graph.nodes(child).title());
  return titles;
}

bool overlap(const Graph::Box &a, const Graph::Box &b) {
  return a.x() < b.x() + b.width() && b.x() < a.x() + a.width() && a.y() < b.y() + b.height() &&
         b.y() < a.y() + a.height();
}

/// Siblings are apart and inside their parent; edges run down from source to user past all nodes.
void expectTidy(const Graph &graph) {
  std::vector<Graph::Box> cards;
  for (const Node &parent : graph.nodes()) {
    if (!parent.has_box() || !parent.open())
      continue;
    for (auto [position, child] : llvm::enumerate(parent.children())) {
      const Graph::Box &box = graph.nodes(child).box();
      ASSERT_GE(box.x(), parent.box().x());
      ASSERT_LE(box.x() + box.width(), parent.box().x() + parent.box().width());
      ASSERT_LE(box.y() + box.height(), parent.box().y() + parent.box().height());
      for (size_t earlier = 0; earlier < position; ++earlier)
        ASSERT_FALSE(overlap(box, graph.nodes(parent.children(earlier)).box()));
      if (!graph.nodes(child).open())
        cards.push_back(box);
    }
  }
  for (const Graph::Edge &edge : graph.edges()) {
    const Node &user = graph.nodes(edge.to());
    const auto &points = edge.points();
    if (points.empty()) {
      ASSERT_TRUE(
          llvm::any_of(user.rows(), [](auto &row) { return row.kind() == Graph::Row::STUB; }));
      continue;
    }
    const Graph::Box &source = graph.nodes(edge.from()).box();
    ASSERT_NEAR(points[1], source.y() + source.height(), 0.1);
    ASSERT_NEAR(points.end()[-1], user.box().y(), 0.1);
    ASSERT_NEAR(points.end()[-2], user.box().x() + user.box().width() / 2, user.box().width() / 2);
    for (int next = 2; next < points.size(); next += 2) {
      Graph::Box swept;
      swept.set_x(std::min(points[next - 2], points[next]));
      swept.set_width(std::abs(points[next] - points[next - 2]));
      swept.set_y(points[next - 1] + 0.1F);
      swept.set_height(points[next + 1] - points[next - 1] - 0.2F);
      ASSERT_GE(points[next + 1], points[next - 1] - 0.1);
      ASSERT_TRUE(
          llvm::none_of(cards, [&](const Graph::Box &card) { return overlap(card, swept); }));
    }
  }
}

TEST(Groups, FollowModuleNamesAndSkipThoseOfOneNode) {
  Graph graph = drawn(modelOf({{"/net/block.0/conv/Conv", {0}},
                               {"/net/block.0/Relu", {1}},
                               {"/net/block.1/conv/Conv", {2}},
                               {"/net/block.1/Relu", {3}},
                               {"/head/Gemm", {4}}}));
  EXPECT_THAT(childrenOf(graph, graph.nodes(0)), ElementsAre("%arg0", "net", "Sum", "output_0"));
  EXPECT_THAT(childrenOf(graph, nodeCalled(graph, "net")), ElementsAre("block.0", "block.1"));
  EXPECT_THAT(childrenOf(graph, nodeCalled(graph, "block.0")), ElementsAre("Sum", "Sum"));
}

TEST(Groups, AModuleThatIsLeftAndEnteredAgainIsTwoGroups) {
  Graph graph =
      drawn(modelOf({{"/a/1", {0}}, {"/a/2", {1}}, {"/b/1", {2}}, {"/a/3", {3}}, {"/a/4", {4}}}),
            withGroups(records::GraphRequest::ALL_CLOSED));
  EXPECT_THAT(edgesOf(graph), testing::UnorderedElementsAre("%arg0 -[1]-> a", "a -[1]-> /b/1",
                                                            "/b/1 -[1]-> a", "a -[1]-> output_0"));
  expectTidy(graph);
}

TEST(Groups, InterleavedModulesStayWhole) {
  Graph graph = drawn(modelOf({{"/q/1", {0}}, {"/k/1", {0}}, {"/k/2", {2}}, {"/q/2", {1, 3}}}));
  EXPECT_THAT(childrenOf(graph, graph.nodes(0)), ElementsAre("%arg0", "k", "q", "output_0"));
}

TEST(Groups, TheCachesOfManyLayersJoinThem) {
  constexpr int layers = 20;
  std::string arguments = "%0: tensor<1xf32>", body;
  for (int layer = 0; layer < layers; ++layer) {
    arguments += llvm::formatv(", %cache{0}: tensor<1xf32>", layer);
    body +=
        llvm::formatv("%{1} = onnx.Add %{0}, %cache{0} : tensor<1xf32> loc(\"/layer.{0}/Add\")\n",
                      layer, layer + 1);
  }
  Graph graph = drawn("func.func @main_graph(" + arguments + ") -> tensor<1xf32> {\n" + body +
                      "return %20 : tensor<1xf32>\n}");
  EXPECT_EQ(graph.nodes(0).children_size(), layers + 2);
  EXPECT_THAT(childrenOf(graph, nodeCalled(graph, "layer.3")), ElementsAre("%arg4", "Add"));
  expectTidy(graph);
}

TEST(Groups, ANeighbourhoodEndsInStubs) {
  records::GraphRequest request;
  request.add_around(4);
  request.set_steps(1);
  Graph graph =
      drawn(modelOf({{"a", {0}}, {"b", {1}}, {"c", {2}}, {"d", {3}}, {"e", {4}}}), request);
  EXPECT_EQ(graph.nodes(0).children_size(), 3);
  EXPECT_FALSE(nodeCalled(graph, "e").has_box());
  EXPECT_THAT(rowsOf(nodeCalled(graph, "b")), ElementsAre("↘ a"));
}

TEST(GraphLayout, AFarReachingValueIsAStubAndALongFunctionIsCut) {
  std::vector<Op> ops{{"mask", {0}}};
  for (int index = 1; index < 1000; ++index)
    ops.push_back({"n" + std::to_string(index),
                   index % 50 == 0 ? std::vector{index, 1} : std::vector{index}});
  Graph closed = drawn(modelOf(ops));
  EXPECT_LT(closed.nodes(0).children_size(), 20);
  EXPECT_FALSE(nodeCalled(closed, "n950").has_box());
  Graph open = drawn(modelOf(ops), withGroups(records::GraphRequest::ALL_OPEN));
  EXPECT_THAT(rowsOf(nodeCalled(open, "n950")), ElementsAre("↘ mask"));
  EXPECT_EQ(open.edges_size(), 1001 + 19);
  expectTidy(open);
}

TEST(GraphLayout, RandomGraphsAreTidy) {
  std::mt19937 random(1);
  for (int round = 0; round < 40; ++round) {
    std::vector<Op> ops;
    for (int index = 0, count = 2 + round * 3; index < count; ++index) {
      ops.push_back(
          {llvm::formatv("/m{0}/s{1}/n{2}", (index + random() % 6) / 15, random() % 3, index), {}});
      for (unsigned source = random() % 3 + 1; source > 0; --source)
        ops.back().sources.push_back(
            std::max<int>(0, index - static_cast<int>(random() % (source * source * 3))));
    }
    SCOPED_TRACE(round);
    expectTidy(drawn(modelOf(ops), withGroups(records::GraphRequest::ALL_OPEN)));
    expectTidy(drawn(modelOf(ops), withGroups(records::GraphRequest::ALL_CLOSED)));
  }
}

} // namespace
} // namespace stairwell
