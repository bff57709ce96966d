#include "compiler_core/queries/graph/BlockGraph.h"
#include "compiler_core/queries/graph/DataflowGraph.h"
#include "compiler_core/queries/graph/GraphPicture.h"
#include "compiler_core/queries/graph/OpDetails.h"
#include "compiler_core/session/Session.h"
#include "compiler_core/support/errors/Files.h"

namespace stairwell {

llvm::Expected<const ModelOutline &> Session::outlineFor(llvm::StringRef key) {
  auto chain = store.chainTo(key);
  if (!chain)
    return chain.takeError();
  if (const records::Stage &input = chain->front()->stage(); outline.first != input.key()) {
    // The first dump of a log need not parse for a later one to be drawn.
    auto model = llvm::expectedToOptional(load(input.key()));
    outline = {input.key(), model ? outlineOf((*model)->ids.module()) : ModelOutline()};
  }
  return outline.second;
}

llvm::Expected<records::Graph> Session::layOut(records::GraphRequest request) {
  auto stored = store.get(request.stage());
  if (!stored)
    return stored.takeError();
  const bool followsScope = request.function().empty();
  if (followsScope)
    request.set_function(functionOfScope(stored->stage().scope()).str());
  listener.begin("laying out the graph");
  if (stored->has_dump() && stored->stage().kind() == records::Stage::LLVM_IR) {
    auto printed = reader.print(request.stage());
    llvm::Expected<records::Graph> graph =
        printed ? drawBlocks((*printed)->record, request) : printed.takeError();
    if (graph)
      graph->set_stage(request.stage());
    return graph;
  }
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
  llvm::Expected<records::Graph> graph = drawGraph((*loaded)->ids, *model, *altered, request);
  // The pass may have run on a function that has nothing to draw.
  if (graph && graph->nodes_size() <= 1 && followsScope && !request.function().empty()) {
    request.clear_function();
    graph = drawGraph((*loaded)->ids, *model, *altered, request);
  }
  if (graph)
    graph->set_stage(*key);
  return graph;
}

llvm::Expected<records::Graph> Session::graph(const records::GraphRequest &request) {
  llvm::Expected<records::Graph> graph = layOut(request);
  if (!graph || request.output().empty())
    return graph;
  llvm::Expected<std::string> picture = pictureOf(*graph, extensionOf(request.output()));
  if (!picture)
    return withPlace(request.output(), picture.takeError());
  if (llvm::Error error = writeFile(request.output(), [&](auto &stream) { stream << *picture; }))
    return error;
  return graph;
}

llvm::Expected<records::OpDetails> Session::details(const records::OpDetailsRequest &request) {
  if (const records::StoredStage *stage = store.find(request.stage());
      stage && stage->has_dump() && stage->stage().kind() == records::Stage::LLVM_IR)
    return records::OpDetails();
  auto loaded = load(request.stage());
  if (!loaded)
    return loaded.takeError();
  if (mlir::Operation *op = (*loaded)->ids.op(request.op()))
    return detailsOf(op);
  return badInput("the stage has no op {0}", request.op());
}

} // namespace stairwell
