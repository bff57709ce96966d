#pragma once

#include "compiler_core/frontends/mlir/MlirFile.h"
#include "compiler_core/queries/graph/DataflowGraph.h"

#include <gmock/gmock.h>

namespace stairwell {

/// The graph of some MLIR text, which is also taken for the imported model.
inline records::Graph drawn(llvm::StringRef text, const records::GraphRequest &request = {},
                            const std::vector<bool> &altered = {}) {
  llvm::Expected<OwnedModule> module = parseText(text);
  if (!module)
    throw std::runtime_error(toString(module.takeError()));
  return llvm::cantFail(
      drawGraph(OpIds(module->get()), outlineOf(module->get()), altered, request));
}

/// The first node with that title or ONNX name.
inline const records::Graph::Node &nodeCalled(const records::Graph &graph, llvm::StringRef name) {
  for (const records::Graph::Node &node : graph.nodes())
    if (node.title() == name || llvm::is_contained(node.names(), name))
      return node;
  throw std::runtime_error("no node " + name.str());
}

/// "source -[label]-> user" for each edge, with nodes called by their ONNX names if they have any.
inline std::vector<std::string> edgesOf(const records::Graph &graph) {
  auto nameOf = [&](int node) {
    return graph.nodes(node).names().empty() ? graph.nodes(node).title()
                                             : graph.nodes(node).names(0);
  };
  std::vector<std::string> edges;
  for (const records::Graph::Edge &edge : graph.edges())
    edges.push_back(
        nameOf(edge.from()) + " -[" +
        (edge.output() < 0 ? "" : graph.nodes(edge.from()).outputs(edge.output()).label()) +
        "]-> " + nameOf(edge.to()));
  return edges;
}

inline std::vector<std::string> rowsOf(const records::Graph::Node &node) {
  std::vector<std::string> rows;
  for (const records::Graph::Row &row : node.rows())
    rows.push_back(row.text());
  return rows;
}

} // namespace stairwell
