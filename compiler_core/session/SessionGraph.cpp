#include "compiler_core/queries/graph/DataflowGraph.h"
#include "compiler_core/queries/graph/GraphPicture.h"
#include "compiler_core/queries/graph/OpDetails.h"
#include "compiler_core/session/Session.h"
#include "compiler_core/support/errors/Files.h"

namespace stairwell {

llvm::Expected<const ModelOutline &> Session::outlineFor(llvm::StringRef key) {
  auto stages = stagesTo(key);
  if (!stages)
    return stages.takeError();
  if (const records::Stage &input = stages->front(); outline.first != input.key()) {
    // The first dump of a log need not parse for a later one to be drawn.
    auto model = llvm::expectedToOptional(load(input.key()));
    outline = {input.key(), model ? outlineOf((*model)->ids.module()) : ModelOutline()};
  }
  return outline.second;
}

llvm::Expected<records::Graph> Session::graph(const records::GraphRequest &request) {
  llvm::Expected<std::string> key = moduleKeyOf(request.stage());
  if (!key)
    return key.takeError();
  auto model = outlineFor(*key);
  if (!model)
    return model.takeError();
  auto loaded = load(*key);
  if (!loaded)
    return loaded.takeError();
  llvm::Expected<std::vector<bool>> altered = alteredOps(request.stage());
  if (!altered)
    return altered.takeError();

  listener.begin("laying out the graph");
  llvm::Expected<records::Graph> graph = drawGraph((*loaded)->ids, *model, *altered, request);
  if (!graph)
    return graph;
  graph->set_stage(*key);
  if (request.output().empty())
    return graph;
  llvm::Expected<std::string> picture = pictureOf(*graph, extensionOf(request.output()));
  if (!picture)
    return withPlace(request.output(), picture.takeError());
  if (llvm::Error error = writeFile(request.output(), [&](auto &stream) { stream << *picture; }))
    return error;
  return graph;
}

llvm::Expected<records::OpDetails> Session::details(const records::OpDetailsRequest &request) {
  auto loaded = load(request.stage());
  if (!loaded)
    return loaded.takeError();
  if (mlir::Operation *op = (*loaded)->ids.op(request.op()))
    return detailsOf(op);
  return badInput("the stage has no op {0}", request.op());
}

} // namespace stairwell
