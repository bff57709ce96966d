#include "compiler_core/queries/graph/GraphPicture.h"

#include "compiler_core/queries/graph/Graphviz.h"
#include "compiler_core/queries/graph/NodeBoxes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <array>
#include <map>

namespace stairwell {
namespace {

using Graph = records::Graph;
using Node = Graph::Node;

constexpr float arrowLength = 6;

/// For an HTML-like label, in which Graphviz also reads backslashes.
std::string escaped(llvm::StringRef text) {
  std::string html;
  llvm::raw_string_ostream stream(html);
  llvm::printHTMLEscaped(llvm::join(llvm::split(text, '\\'), "\\\\"), stream);
  // An empty label is a syntax error.
  return html.empty() ? " " : html;
}

const char *fillOf(const Node &node) {
  static constexpr std::array fills{"#e9ecef", "#cfe2f8", "#fbe0c8",
                                    "#d5ecd4", "#e5daf5", "#f4edc9"};
  return node.kind() == Node::OP || node.kind() == Node::REGION ? fills[node.category()]
                                                                : "#dde1e6";
}

class DotWriter {
public:
  DotWriter(const Graph &graph, llvm::raw_ostream &dot) : graph(graph), dot(dot) {}

  void write() {
    dot << "digraph dataflow {\n"
        << llvm::formatv(
               "graph [bb=\"{0}\" notranslate=true fontname=\"DejaVu Sans\" fontsize={1}]\n",
               corners(graph.nodes(0).box()), titleFontSize)
        << llvm::formatv("node [shape=plain fontname=\"DejaVu Sans\" fontsize={0}]\n", rowFontSize)
        << llvm::formatv("edge [color=\"#6b7480\" arrowsize=0.6 fontname=\"DejaVu Sans\" "
                         "fontsize={0} fontcolor=\"#4b535d\"]\n",
                         rowFontSize);
    writeChildren(graph.nodes(0));
    // Only the last edge of a value has its label, which is then drawn over them all.
    for (const Graph::Edge &edge : graph.edges())
      if (!edge.points().empty())
        labelled[{edge.from(), edge.output()}] = &edge;
    for (const Graph::Edge &edge : graph.edges())
      writeEdge(edge);
    dot << "}\n";
  }

private:
  /// Graphviz's y points up.
  std::string point(float x, float y) const {
    return llvm::formatv("{0:f1},{1:f1}", x, graph.nodes(0).box().height() - y);
  }

  std::string centre(const Graph::Box &box) const {
    return point(box.x() + box.width() / 2, box.y() + box.height() / 2);
  }

  std::string corners(const Graph::Box &box) const {
    return point(box.x(), box.y() + box.height()) + "," + point(box.x() + box.width(), box.y());
  }

  void writeChildren(const Node &parent) {
    for (int index : parent.children()) {
      const Node &node = graph.nodes(index);
      if (!node.open()) {
        writeNode(index);
        continue;
      }
      dot << llvm::formatv(
          "subgraph cluster{0} {{\ngraph [label=<<b>{1}</b>> bb=\"{2}\" lp=\"{3}\" "
          "labeljust=l style=\"rounded,filled\" color=\"#c3c9d1\" "
          "fillcolor=\"#f6f7f9\"]\n",
          index, escaped(node.title()), corners(node.box()), centre(node.title_box()));
      writeChildren(node);
      dot << "}\n";
    }
  }

  void writeNode(int index) {
    const Node &node = graph.nodes(index);
    dot << llvm::formatv(
        "n{0} [pos=\"{1}\" label=<<table border=\"1\" color=\"#8a929c\" "
        "bgcolor=\"white\" cellborder=\"0\" cellspacing=\"0\" cellpadding=\"0\"><tr>"
        "<td bgcolor=\"{2}\" width=\"{3:f0}\" height=\"{4:f0}\"><b>{5}</b></td></tr>",
        index, centre(node.box()), fillOf(node), node.box().width() - 2,
        node.title_box().height() - 2, escaped(node.title()));
    for (const Graph::Row &row : node.rows())
      dot << llvm::formatv("<tr><td height=\"{0:f0}\">{1}</td></tr>",
                           (node.box().height() - node.title_box().height()) /
                               static_cast<float>(node.rows_size()),
                           escaped(row.text()));
    dot << "</table>>]\n";
  }

  void writeEdge(const Graph::Edge &edge) {
    if (!graph.nodes(edge.from()).has_box() || graph.nodes(edge.from()).open() ||
        graph.nodes(edge.to()).open())
      return;
    dot << llvm::formatv("n{0} -> n{1} [", edge.from(), edge.to());
    if (edge.points().empty()) {
      // Still there for programs that read the graph.
      const Graph::Box &box = graph.nodes(edge.from()).box();
      dot << llvm::formatv("style=invis constraint=false pos=\"{0} {0} {0} {0}\"]\n", centre(box));
      return;
    }
    std::vector<float> points(edge.points().begin(), edge.points().end());
    dot << "pos=\"e," << point(points.end()[-2], points.back()) << ' '
        << point(points[0], points[1]);
    points.back() -= arrowLength;
    for (size_t next = 2; next < points.size(); next += 2) {
      float middle = (points[next - 1] + points[next + 1]) / 2;
      dot << ' ' << point(points[next - 2], middle) << ' ' << point(points[next], middle) << ' '
          << point(points[next], points[next + 1]);
    }
    dot << '"';
    if (edge.output() >= 0 && labelled[{edge.from(), edge.output()}] == &edge) {
      const Graph::Output &output = graph.nodes(edge.from()).outputs(edge.output());
      dot << llvm::formatv(" lp=\"{0}\" label=<<table border=\"{1}\" bgcolor=\"white\" "
                           "cellborder=\"0\" cellspacing=\"0\" cellpadding=\"1\"><tr><td>{2}</td>"
                           "</tr></table>>",
                           centre(output.box()), int{output.buffer()}, escaped(output.label()));
    }
    dot << "]\n";
  }

  const Graph &graph;
  llvm::raw_ostream &dot;
  std::map<std::pair<int, int>, const Graph::Edge *> labelled;
};

} // namespace

std::string dotOf(const Graph &graph) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  DotWriter(graph, stream).write();
  return text;
}

llvm::Expected<std::string> pictureOf(const Graph &graph, llvm::StringRef extension) {
  if (extension == ".dot")
    return dotOf(graph);
  if (extension != ".svg" && extension != ".png")
    return llvm::createStringError("a graph is written as .svg, .png or .dot, not as '" +
                                   extension + "'");
  llvm::Expected<GraphvizLayout> layout = GraphvizLayout::create(dotOf(graph), "nop2");
  if (!layout)
    return layout.takeError();
  return layout->render(extension.drop_front().str());
}

} // namespace stairwell
