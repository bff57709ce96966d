#include "views/graph/GraphScene.h"

#include "views/frame/Text.h"
#include "views/frame/Theme.h"
#include "views/graph/GraphItems.h"

#include <cmath>

namespace stairwell {
namespace {

using Graph = records::Graph;
using Node = Graph::Node;

QColor mix(const QColor &from, const QColor &to, double share) {
  auto between = [&](float a, float b) { return static_cast<float>(a + (b - a) * share); };
  return QColor::fromRgbF(between(from.redF(), to.redF()), between(from.greenF(), to.greenF()),
                          between(from.blueF(), to.blueF()));
}

} // namespace

GraphScene::GraphScene(QObject *parent) : QGraphicsScene(parent) {
  // Items never move and are all replaced at once, so an index would cost more than it saves.
  setItemIndexMethod(NoIndex);
}

GraphIndex GraphScene::setGraph(Graph graph) {
  clear();
  GraphIndex before = std::exchange(index, GraphIndex(std::move(graph)));
  marked.assign(index.size(), false);
  markedOps.clear();
  leafCounts.assign(index.size(), 0);
  for (int node = 1; node < index.size(); ++node) {
    if (index[node].children().empty())
      for (int group = node; group > 0; group = index[group].parent())
        ++leafCounts[group];
    if (index[node].has_box())
      addNodeItems(*this, node);
  }
  for (const Graph::Edge &edge : index.graph().edges())
    addEdgeItem(*this, edge);
  spreadHeat();
  return before;
}

void GraphScene::mark(const std::vector<int> &nodes, std::vector<int> ops) {
  marked.assign(index.size(), false);
  for (int node : nodes)
    if (int shown = index.shownAs(node); shown >= 0)
      marked[shown] = true;
  markedOps = std::move(ops);
  update();
  Q_EMIT appearanceChanged();
}

void GraphScene::setHeat(QHash<QString, QList<double>> milliseconds) {
  heatByName = std::move(milliseconds);
  spreadHeat();
}

void GraphScene::spreadHeat() {
  heat.assign(index.size(), 0);
  hottest = 0;
  // Lowering can make several nodes of one ONNX node, which are its kernels or else share its time.
  std::map<std::string_view, int> parts, seen;
  auto isTop = [&](int node) {
    int parent = index[node].parent();
    return !heatByName.isEmpty() && index[node].kind() != Node::OUTPUT &&
           index[parent].kind() == Node::GROUP;
  };
  for (int node = 1; node < index.size(); ++node)
    if (isTop(node))
      for (const std::string &name : index[node].names())
        ++parts[name];
  for (int node = 1; node < index.size(); ++node)
    if (isTop(node))
      for (const std::string &name : index[node].names()) {
        const QList<double> kernels = heatByName.value(QString::fromStdString(name));
        const double own = kernels.size() == parts[name]
                               ? kernels[seen[name]++]
                               : std::reduce(kernels.begin(), kernels.end()) / parts[name];
        for (int group = node; group > 0; group = index[group].parent())
          heat[group] += own;
      }
  for (int node = 1; node < index.size(); ++node)
    if (index[node].has_box() && !index[node].open())
      hottest = std::max(hottest, heat[node]);
  update();
  Q_EMIT appearanceChanged();
}

QColor GraphScene::fillOf(int node) const {
  const Colors &colors = Theme::colors();
  if (hottest > 0)
    return mix(colors.grid, colors.removed, 0.7 * std::sqrt(std::min(1.0, heat[node] / hottest)));
  if (index[node].kind() == Node::GROUP)
    return mix(colors.grid, colors.accent, 0.1);
  if (index[node].category() == Node::OTHER)
    return colors.grid;
  return Theme::categoryFill(index[node].category() - 1);
}

QColor GraphScene::groundOf(int node) const {
  int depth = 0;
  for (int group = index[node].parent(); group > 0; group = index[group].parent())
    ++depth;
  return depth % 2 == 0 ? Theme::colors().canvas : Theme::colors().panel;
}

QRectF GraphScene::openerOf(int node) const {
  if (index[node].kind() != Node::GROUP && index[node].kind() != Node::REGION)
    return {};
  QRectF title = rectOf(index[node].title_box());
  return {title.topLeft(), QSizeF(22, title.height())};
}

GraphScene::Hit GraphScene::hitAt(QPointF point) const {
  Hit hit;
  for (int parent = 0; !index.isEmpty() && parent >= 0 && index[parent].open();) {
    const auto &children = index[std::exchange(parent, -1)].children();
    for (int child : children) {
      const Node &node = index[child];
      for (int output = 0; output < node.outputs_size(); ++output)
        if (rectOf(node.outputs(output).box()).contains(point))
          return {.node = child, .output = output};
      if (!rectOf(node.box()).contains(point))
        continue;
      parent = child;
      // The inside of an open group is ground, to drag and to click for picking nothing.
      if (!node.open() || point.y() < rectOf(node.title_box()).bottom())
        hit = {.node = child, .opener = openerOf(child).contains(point)};
      for (int row = 0; row < node.rows_size(); ++row)
        if (rectOf(node.rows(row).box()).contains(point))
          hit.row = row;
    }
  }
  return hit;
}

QString GraphScene::toolTipOf(Hit hit) const {
  if (hit.node < 0)
    return {};
  const Node &node = index[hit.node];
  QStringList lines;
  if (hit.output >= 0) {
    lines << escaped(node.outputs(hit.output).type());
  } else if (hit.row >= 0 && node.rows(hit.row).kind() == Graph::Row::STUB) {
    lines << escaped(node.rows(hit.row).text()) << tr("Too far to draw. Click to go there.");
  } else {
    constexpr int mostNames = 8;
    lines << "<b>" + escaped(node.title()) + "</b>";
    for (int name = 0; name < std::min(node.names_size(), mostNames); ++name)
      lines << escaped(node.names(name));
    if (node.kind() == Node::GROUP)
      lines << tr("%n node(s)", nullptr, leafCounts[hit.node]);
    if (heat[hit.node] > 0)
      lines << tr("%L1 ms").arg(heat[hit.node], 0, 'f', 3);
    if (node.change() != Node::SAME)
      lines << (node.change() == Node::ADDED ? tr("Made or altered by this pass")
                                             : tr("Changed inside by this pass"));
  }
  return "<p style='white-space:pre'>" + lines.join("<br>");
}

} // namespace stairwell
