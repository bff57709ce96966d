#pragma once

#include "llvm/Support/Error.h"

#include <memory>
#include <string>

struct Agraph_s; // NOLINT(readability-identifier-naming): Graphviz names it.

namespace stairwell {

/// A graph that Graphviz has laid out. Graphviz is not thread-safe, so neither is this.
class GraphvizLayout {
public:
  /// `dot` is the graph in the DOT language; `engine` is "dot", or "nop2" to keep given positions.
  static llvm::Expected<GraphvizLayout> create(const std::string &dot, const char *engine);

  /// The centre of a node, in points.
  float xOf(std::string node) const;

  /// The bytes of a picture in a format such as "svg".
  llvm::Expected<std::string> render(const std::string &format) const;

private:
  struct Close {
    void operator()(Agraph_s *graph) const;
  };

  std::unique_ptr<Agraph_s, Close> graph;
};

} // namespace stairwell
