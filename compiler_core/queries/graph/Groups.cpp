// Siblings are taken in program order, and each joins the group of its module. A group is drawn as
// one node, so no path may leave it and come back: a node that would close such a cycle starts a
// second group of that name. A group of one is no group.
//
// The cost of a layout grows faster than its number of nodes, so siblings beyond a bound are cut
// into stretches, at the places that the fewest edges cross.
#include "compiler_core/queries/graph/Groups.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

#include <numeric>
#include <queue>
#include <set>

namespace stairwell {
namespace {

using Graph = records::Graph;
using Node = Graph::Node;

constexpr size_t mostSiblings = 160;
/// How many nodes the automatic choice of open groups may show.
constexpr size_t mostShownAtFirst = 160;
/// Of inputs, and of outputs, side by side.
constexpr int mostPortsInRow = 16;

template <typename Visit>
void forEachInside(const Graph &graph, int index, Visit visit) {
  visit(index);
  for (int child : graph.nodes(index).children())
    forEachInside(graph, child, visit);
}

/// For each of some siblings, the positions of the others that it uses.
std::vector<std::vector<int>> sourcesAmong(const Graph &graph, llvm::ArrayRef<int> siblings) {
  llvm::DenseMap<int, int> positionOf;
  for (auto [position, sibling] : llvm::enumerate(siblings))
    forEachInside(graph, sibling, [&](int inner) { positionOf[inner] = position; });
  std::vector<std::vector<int>> sources(siblings.size());
  for (auto [position, sibling] : llvm::enumerate(siblings))
    forEachInside(graph, sibling, [&](int inner) {
      for (const Graph::Source &input : graph.nodes(inner).inputs())
        if (int source = positionOf.lookup_or(input.node(), -1);
            source >= 0 && source < static_cast<int>(position))
          sources[position].push_back(source);
    });
  return sources;
}

struct Cluster {
  llvm::StringRef module;
  std::vector<int> members;
  llvm::SmallSetVector<int, 2> users;
};

bool reachesAny(llvm::ArrayRef<Cluster> clusters, int start, const llvm::SetVector<int> &goals) {
  llvm::SetVector<int> reached(llvm::from_range, clusters[start].users);
  for (size_t next = 0; next < reached.size(); ++next) {
    if (goals.contains(reached[next]))
      return true;
    reached.insert_range(clusters[reached[next]].users);
  }
  return false;
}

/// Sources before users, and otherwise in the order given.
std::vector<int> topologicalOrder(llvm::ArrayRef<Cluster> clusters) {
  std::vector<int> waitingFor(clusters.size()), order;
  for (const Cluster &cluster : clusters)
    for (int user : cluster.users)
      ++waitingFor[user];
  std::priority_queue<int, std::vector<int>, std::greater<>> ready;
  for (auto [cluster, count] : llvm::enumerate(waitingFor))
    if (count == 0)
      ready.push(cluster);
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (int user : clusters[order.back()].users)
      if (--waitingFor[user] == 0)
        ready.push(user);
  }
  return order;
}

class Grouper {
public:
  Grouper(Graph &graph, const ModelOutline &outline) : graph(graph), outline(outline) {}

  void group() {
    findHostsOfPorts();
    for (int index = 1, count = graph.nodes_size(); index < count; ++index)
      if (!graph.nodes(index).children().empty())
        adopt(index, childrenOf(index));
    adopt(0, gather(childrenOf(0), 0, ""));
  }

private:
  std::vector<int> childrenOf(int index) const {
    return {graph.nodes(index).children().begin(), graph.nodes(index).children().end()};
  }

  /// A language model has a cache for each layer. All ports but the first then join the module that
  /// first reads them, or that writes them.
  void findHostsOfPorts() {
    llvm::DenseMap<int, int> neighbours;
    for (int index : childrenOf(0))
      for (const Graph::Source &source : graph.nodes(index).inputs())
        if (graph.nodes(index).kind() == Node::OUTPUT)
          neighbours.try_emplace(index, source.node());
        else if (graph.nodes(source.node()).kind() == Node::INPUT)
          neighbours.try_emplace(source.node(), index);
    for (Node::Kind kind : {Node::INPUT, Node::OUTPUT}) {
      auto ports = llvm::filter_to_vector(
          childrenOf(0), [&](int index) { return graph.nodes(index).kind() == kind; });
      if (ports.size() > mostPortsInRow)
        for (int port : llvm::drop_begin(ports))
          hosts[port] = neighbours.lookup_or(port, port);
    }
  }

  llvm::StringRef moduleOf(int index, size_t depth) const {
    const Node &node = graph.nodes(hosts.lookup_or(index, index));
    auto found = node.names().empty() ? outline.end() : outline.find(node.names(0));
    if (node.kind() == Node::OUTPUT || found == outline.end() ||
        depth >= found->second.modules.size())
      return {};
    return found->second.modules[depth];
  }

  std::vector<Cluster> clusterByModule(llvm::ArrayRef<int> siblings, size_t depth) const {
    std::vector<Cluster> clusters;
    std::vector<int> clusterOf;
    llvm::StringMap<int> latest;
    for (auto [sibling, sources] : llvm::zip(siblings, sourcesAmong(graph, siblings))) {
      llvm::SetVector<int> used;
      for (int source : sources)
        used.insert(clusterOf[source]);
      llvm::StringRef module = moduleOf(sibling, depth);
      auto found = latest.find(module);
      if (module.empty() || found == latest.end() || reachesAny(clusters, found->second, used)) {
        latest[module] = clusters.size();
        clusters.push_back({.module = module});
      }
      int own = latest[module];
      clusters[own].members.push_back(sibling);
      clusterOf.push_back(own);
      for (int source : used)
        if (source != own)
          clusters[source].users.insert(own);
    }
    return clusters;
  }

  /// The nodes and new groups that take the place of `siblings`, which share `depth` modules.
  std::vector<int> gather(llvm::ArrayRef<int> siblings, size_t depth, const std::string &path) {
    std::vector<Cluster> clusters = clusterByModule(siblings, depth);
    std::vector<int> gathered;
    for (int position : topologicalOrder(clusters)) {
      const Cluster &cluster = clusters[position];
      std::string key = path + "/" + cluster.module.str();
      std::vector<int> inner =
          cluster.members.size() == 1 ? cluster.members : gather(cluster.members, depth + 1, key);
      if (inner.size() == 1 || clusters.size() == 1)
        llvm::append_range(gathered, inner);
      else
        gathered.push_back(addGroup(cluster.module.str(), "module:" + key, inner));
    }
    return gathered;
  }

  int addGroup(const std::string &title, const std::string &key, std::vector<int> children) {
    int index = graph.nodes_size();
    Node &group = *graph.add_nodes();
    group.set_kind(Node::GROUP);
    group.set_title(title);
    int earlier = keyCounts[key]++;
    group.set_key(earlier == 0 ? key : key + "#" + std::to_string(earlier));
    adopt(index, std::move(children));
    return index;
  }

  void adopt(int parent, std::vector<int> children) {
    size_t round = 0;
    while (children.size() > mostSiblings)
      children = cutIntoStretches(parent, children, round++);
    graph.mutable_nodes(parent)->mutable_children()->Assign(children.begin(), children.end());
    for (int child : children)
      graph.mutable_nodes(child)->set_parent(parent);
  }

  std::vector<int> cutIntoStretches(int parent, llvm::ArrayRef<int> siblings, size_t round) {
    // crossing[i] becomes the number of edges across the cut before sibling i.
    std::vector<int> crossing(siblings.size() + 1);
    for (auto [user, sources] : llvm::enumerate(sourcesAmong(graph, siblings)))
      for (int source : sources) {
        ++crossing[source + 1];
        --crossing[user + 1];
      }
    std::partial_sum(crossing.begin(), crossing.end(), crossing.begin());

    std::vector<int> stretches;
    constexpr size_t shortest = mostSiblings / 2, longest = mostSiblings * 3 / 4;
    for (size_t start = 0, end = 0; start < siblings.size(); start = end) {
      end = siblings.size();
      if (end - start > mostSiblings)
        end = std::min_element(&crossing[start + shortest], &crossing[start + longest]) -
              crossing.data();
      std::string range = std::to_string(start + 1) + "–" + std::to_string(end);
      std::string key = "stretch:" + graph.nodes(parent).key() + "/" + std::to_string(round) + "/" +
                        std::to_string(stretches.size());
      stretches.push_back(addGroup(range, key, siblings.slice(start, end - start).vec()));
      const Node &first = graph.nodes(siblings[start]);
      graph.mutable_nodes(stretches.back())
          ->add_rows()
          ->set_text((first.names().empty() ? first.title() : first.names(0)) + " …");
    }
    return stretches;
  }

  Graph &graph;
  const ModelOutline &outline;
  llvm::StringMap<int> keyCounts;
  llvm::DenseMap<int, int> hosts;
};

/// Opens whole levels, so that modules which are alike look alike.
void openLevels(Graph &graph, size_t mostShown) {
  size_t shown = graph.nodes(0).children_size();
  for (std::vector<int> level{0}; !level.empty();) {
    std::vector<int> next;
    for (int parent : level)
      for (int child : graph.nodes(parent).children())
        if (graph.nodes(child).kind() == Node::GROUP) {
          next.push_back(child);
          shown += graph.nodes(child).children_size() - 1;
        }
    if (shown > mostShown)
      return;
    for (int group : next)
      graph.mutable_nodes(group)->set_open(true);
    level = next;
  }
}

} // namespace

void groupNodes(Graph &graph, const ModelOutline &outline, const records::GraphRequest &request) {
  Grouper(graph, outline).group();
  if (request.groups() != records::GraphRequest::ALL_CLOSED)
    openLevels(graph,
               request.groups() == records::GraphRequest::ALL_OPEN ? SIZE_MAX : mostShownAtFirst);
  for (Node &node : llvm::drop_begin(*graph.mutable_nodes()))
    if (node.kind() == Node::GROUP) {
      auto wish = request.open().find(node.key());
      if (wish != request.open().end())
        node.set_open(wish->second);
    }
}

bool keepNeighbourhood(Graph &graph, const records::GraphRequest &request) {
  std::vector<int> siblings(graph.nodes(0).children().begin(), graph.nodes(0).children().end());
  std::vector<std::vector<int>> sources = sourcesAmong(graph, siblings), users(siblings.size());
  std::vector<int> ops(request.around().begin(), request.around().end()), centre;
  llvm::sort(ops);
  for (auto [position, sibling] : llvm::enumerate(siblings)) {
    for (int source : sources[position])
      users[source].push_back(position);
    auto op = llvm::lower_bound(ops, graph.nodes(sibling).op());
    if (op != ops.end() && *op < graph.nodes(sibling).end_op() && centre.size() < mostSiblings)
      centre.push_back(position);
  }
  if (centre.empty())
    return false;

  std::set<int> kept(centre.begin(), centre.end());
  for (const auto *neighbours : {&sources, &users}) {
    std::vector<int> front = centre;
    for (int step = 0; step < request.steps() && !front.empty(); ++step)
      for (int position : std::exchange(front, {}))
        for (int neighbour : (*neighbours)[position])
          if (kept.size() < mostSiblings && kept.insert(neighbour).second)
            front.push_back(neighbour);
  }
  graph.mutable_nodes(0)->clear_children();
  for (int position : kept)
    graph.mutable_nodes(0)->add_children(siblings[position]);
  return true;
}

} // namespace stairwell
