#include "compiler_core/queries/graph/Graphviz.h"

#include <gvc.h>

namespace stairwell {
namespace {

GVC_t *sharedContext() {
  static const std::unique_ptr<GVC_t, decltype(&gvFreeContext)> context(gvContext(), gvFreeContext);
  // Graphviz then keeps its messages for aglasterr, instead of printing them.
  agseterr(AGMAX);
  return context.get();
}

/// The type of a length, which newer versions have widened.
template <typename Length>
Length lengthFor(int (*)(GVC_t *, graph_t *, const char *, char **, Length *)) {
  return 0;
}

llvm::Error lastError() {
  std::unique_ptr<char, decltype(&free)> message(aglasterr(), free);
  return llvm::createStringError(
      "Graphviz failed: " + llvm::StringRef(message ? message.get() : "no reason given").trim());
}

} // namespace

void GraphvizLayout::Close::operator()(Agraph_s *graph) const {
  gvFreeLayout(sharedContext(), graph);
  agclose(graph);
}

llvm::Expected<GraphvizLayout> GraphvizLayout::create(const std::string &dot, const char *engine) {
  GVC_t *context = sharedContext();
  GraphvizLayout layout;
  layout.graph.reset(agmemread(dot.c_str()));
  if (!layout.graph || gvLayout(context, layout.graph.get(), engine) != 0)
    return lastError();
  return layout;
}

float GraphvizLayout::xOf(std::string node) const {
  return ND_coord(agnode(graph.get(), node.data(), /*createflag=*/0)).x;
}

llvm::Expected<std::string> GraphvizLayout::render(const std::string &format) const {
  char *bytes = nullptr;
  auto size = lengthFor(gvRenderData);
  int status = gvRenderData(sharedContext(), graph.get(), format.c_str(), &bytes, &size);
  std::unique_ptr<char, decltype(&gvFreeRenderData)> owner(bytes, gvFreeRenderData);
  if (status != 0)
    return lastError();
  return std::string(bytes, size);
}

} // namespace stairwell
