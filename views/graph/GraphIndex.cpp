#include "views/graph/GraphIndex.h"

#include <algorithm>
#include <functional>
#include <numeric>

namespace stairwell {
namespace {

using Node = records::Graph::Node;

std::vector<int> nodesWhere(const records::Graph &graph,
                            const std::function<bool(const Node &)> &matches) {
  std::vector<int> found;
  for (int node = 1; node < graph.nodes_size(); ++node)
    if (matches(graph.nodes(node)))
      found.push_back(node);
  return found;
}

} // namespace

int GraphIndex::shownAs(int node) const {
  while (node > 0 && !record.nodes(node).has_box())
    node = record.nodes(node).parent();
  return node > 0 ? node : -1;
}

std::vector<int> GraphIndex::leavesOf(int node) const {
  if (record.nodes(node).children().empty())
    return {node};
  std::vector<int> leaves;
  for (int child : record.nodes(node).children())
    std::ranges::copy(leavesOf(child), std::back_inserter(leaves));
  return leaves;
}

std::vector<int> GraphIndex::usersOf(int node) const {
  return nodesWhere(record, [&](const Node &user) {
    return std::ranges::any_of(user.inputs(), [&](auto &input) { return input.node() == node; });
  });
}

int GraphIndex::withKey(const std::string &key) const {
  if (key.empty())
    return -1;
  std::vector<int> found = nodesWhere(record, [&](const Node &node) { return node.key() == key; });
  return found.empty() ? -1 : found.front();
}

std::vector<int> GraphIndex::opsOf(int node) const {
  const Node &picked = record.nodes(node);
  if (picked.kind() == Node::REGION)
    return {picked.op()};
  std::vector<int> ops(picked.end_op() - picked.op());
  std::iota(ops.begin(), ops.end(), picked.op());
  for (int child : picked.children())
    std::ranges::copy(opsOf(child), std::back_inserter(ops));
  std::ranges::sort(ops);
  return ops;
}

std::vector<int> GraphIndex::nodesOf(const std::vector<int> &ops) const {
  auto anyIn = [&](int first, int end) {
    auto op = std::ranges::lower_bound(ops, first);
    return op != ops.end() && *op < end;
  };
  std::vector<int> found = nodesWhere(record, [&](const Node &node) {
    return anyIn(node.op(),
                 node.kind() == Node::REGION && node.open() ? node.op() + 1 : node.end_op());
  });
  if (found.empty())
    found = nodesWhere(record, [&](const Node &node) {
      auto isOutput = [&](auto &output) { return anyIn(output.op(), output.op() + 1); };
      auto isWeight = [&](auto &row) {
        return row.kind() == records::Graph::Row::WEIGHT && anyIn(row.target(), row.target() + 1);
      };
      return node.kind() != Node::GROUP && (std::ranges::any_of(node.outputs(), isOutput) ||
                                            std::ranges::any_of(node.rows(), isWeight));
    });
  if (found.empty())
    found = nodesWhere(record, [&](const Node &node) {
      return anyIn(node.op(), node.end_op()) || anyIn(node.callee_op(), node.callee_end_op());
    });
  return found;
}

int GraphIndex::counterpartOf(const GraphIndex &other, int node) const {
  if (int same = withKey(other[node].key()); same >= 0)
    return same;
  const Node &leaf = other[other.leavesOf(node).front()];
  std::vector<int> found = nodesWhere(record, [&](const Node &own) {
    return std::ranges::find_first_of(own.names(), leaf.names()) != own.names().end();
  });
  return found.empty() ? -1 : found.front();
}

std::vector<int> GraphIndex::search(const QString &text) const {
  auto contains = [&](const std::string &own) {
    return QString::fromStdString(own).contains(text, Qt::CaseInsensitive);
  };
  return nodesWhere(record, [&](const Node &node) {
    return contains(node.title()) || std::ranges::any_of(node.names(), contains) ||
           std::ranges::any_of(node.rows(), [&](const records::Graph::Row &row) {
             return row.kind() != records::Graph::Row::STUB && contains(row.text());
           });
  });
}

} // namespace stairwell
