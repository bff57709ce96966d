#include "compiler_core/frontends/onnx/import/NodeOrder.h"

#include "compiler_core/support/errors/Files.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace stairwell {
namespace {

/// A node's inputs, and the values that its subgraphs take from outside.
SmallVector<StringRef> namesRead(const ::onnx::NodeProto &node) {
  SmallVector<StringRef> names(node.input().begin(), node.input().end());
  for (const ::onnx::AttributeProto &attribute : node.attribute()) {
    if (!attribute.has_g())
      continue;
    const ::onnx::GraphProto &graph = attribute.g();
    StringSet<> own;
    SmallVector<StringRef> read;
    for (const auto &input : graph.input())
      own.insert(input.name());
    for (const auto &initializer : graph.initializer())
      own.insert(initializer.name());
    for (const auto &output : graph.output())
      read.push_back(output.name());
    for (const auto &inner : graph.node()) {
      own.insert(inner.output().begin(), inner.output().end());
      read.append(namesRead(inner));
    }
    copy_if(read, std::back_inserter(names), [&](StringRef name) { return !own.contains(name); });
  }
  return names;
}

} // namespace

std::string nameOfNode(const ::onnx::NodeProto &node, int position) {
  return node.name().empty() ? node.op_type() + "_" + std::to_string(position) : node.name();
}

Expected<std::vector<int>> executionOrder(const NodeList &nodes) {
  auto nameAt = [&](int position) { return nameOfNode(nodes[position], position); };
  StringMap<int> writers;
  for (int position = 0; position < nodes.size(); ++position)
    for (const std::string &output : nodes[position].output())
      if (!output.empty() && !writers.try_emplace(output, position).second)
        return badInput("nodes '{0}' and '{1}' both write the value '{2}'", nameAt(writers[output]),
                        nameAt(position), output);

  // Depth first with a stack of its own, since a reversed graph is as deep as it is long.
  enum class State : char { New, Open, Placed };
  struct Visit {
    int position;
    SmallVector<StringRef> unread;
  };
  std::vector<State> states(nodes.size(), State::New);
  std::vector<Visit> stack;
  std::vector<int> order;
  auto open = [&](int position) {
    states[position] = State::Open;
    stack.push_back({position, namesRead(nodes[position])});
  };
  for (int root = 0; root < nodes.size(); ++root) {
    if (states[root] == State::New)
      open(root);
    while (!stack.empty()) {
      Visit &visit = stack.back();
      if (visit.unread.empty()) {
        states[visit.position] = State::Placed;
        order.push_back(visit.position);
        stack.pop_back();
        continue;
      }
      auto writer = writers.find(visit.unread.pop_back_val());
      if (writer == writers.end() || states[writer->second] == State::Placed)
        continue;
      if (states[writer->second] == State::Open)
        return badInput("the graph has a cycle: node '{0}' reads '{1}', which depends on that "
                        "node's own output",
                        nameAt(visit.position), writer->first());
      open(writer->second);
    }
  }
  return order;
}

} // namespace stairwell
