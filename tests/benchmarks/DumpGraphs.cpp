// Draws every stage of a log that changed anything, and names those that have no graph.

#include "compiler_core/records/Graph.pb.h"
#include "compiler_core/session/Registry.h"
#include "compiler_core/session/Session.h"
#include "compiler_core/support/Scratch.h"
#include "compiler_core/support/errors/Stopwatch.h"

using namespace stairwell;

int main(int argc, char **argv) {
  if (argc != 2) {
    llvm::errs() << "usage: dump-graphs LOG\n";
    return 2;
  }
  registerCompiler();
  const ScratchFolder store;
  Observer nobody;
  Session session(store.path(), nobody);
  records::Recipe recipe;
  recipe.set_file(argv[1]);
  int drawn = 0, missing = 0;
  double slowest = 0;
  auto draw = [&](const records::Stage &stage) {
    if (!stage.changed())
      return true;
    records::GraphRequest request;
    request.set_stage(stage.key());
    const Stopwatch watch;
    llvm::Expected<records::Graph> graph = session.graph(request);
    slowest = std::max(slowest, watch.seconds());
    const bool isDrawn = graph && graph->nodes_size() > 1;
    ++(isDrawn ? drawn : missing);
    if (!isDrawn)
      llvm::outs() << stage.index() << ' ' << stage.pass() << ' ' << stage.scope() << ": "
                   << llvm::toString(graph.takeError()) << '\n';
    return true;
  };
  llvm::ExitOnError()(session.compile(recipe, [](const records::Opened &) {}, draw));
  llvm::outs() << llvm::formatv(
      "{0} stages have a graph, {1} have none; the slowest took {2:f2} s\n", drawn, missing,
      slowest);
  return missing > 0;
}
