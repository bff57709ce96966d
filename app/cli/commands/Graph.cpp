#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/queries/graph/GraphPicture.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/NodeNames.h"

namespace stairwell {
namespace {

class Graph : public Command {
public:
  void addOptions(Options &options) override {
    options.addAfter(after);
    options.addRewrite(rewrite);
    options.add("-o,--output", *request.mutable_output(),
                "An .svg, .png or .dot file, in place of DOT on standard output");
    options.add("--groups", groups, "Whether modules are open (default: as many as stay readable)");
    options.allowOnly({"open", "closed"});
    options.add("--around", around, "Draw only the neighbourhood of this ONNX node");
    options.add("--steps", steps, "How many edges away it reaches (default: 2)");
  }

  llvm::Error run(Invocation &invocation) override {
    // Without --after, people expect the model as they know it.
    llvm::Expected<records::Stage> stage =
        invocation.stageAfter(after.empty() ? "0" : after, rewrite);
    if (!stage)
      return stage.takeError();
    request.set_stage(stage->key());
    request.set_function(invocation.recipe.function());
    if (!groups.empty())
      request.set_groups(groups == "open" ? records::GraphRequest::ALL_OPEN
                                          : records::GraphRequest::ALL_CLOSED);
    if (llvm::Error error = findCentre(invocation.session))
      return error;
    llvm::Expected<records::Graph> graph = invocation.session.graph(request);
    if (!graph)
      return graph.takeError();

    if (!invocation.json) {
      if (request.output().empty())
        invocation.out() << dotOf(*graph);
      return llvm::Error::success();
    }
    auto isShown = [](const records::Graph::Node &node) { return node.has_box() && !node.open(); };
    llvm::json::Object result{{"index", stage->index()},
                              {"pass", stage->pass()},
                              {"nodes", llvm::count_if(graph->nodes(), isShown)},
                              {"edges", graph->edges_size()}};
    if (request.output().empty())
      result["dot"] = dotOf(*graph);
    else
      result["file"] = request.output();
    invocation.print(std::move(result));
    return llvm::Error::success();
  }

private:
  llvm::Error findCentre(Session &session) {
    if (around.empty())
      return llvm::Error::success();
    auto loaded = session.load(request.stage());
    if (!loaded)
      return loaded.takeError();
    for (auto [id, op] : llvm::enumerate((*loaded)->ids.ops()))
      if (llvm::is_contained(nodeNames(op->getLoc()), around))
        request.add_around(id);
    if (request.around().empty())
      return badInput("no op of this stage came from a node '{0}'", around);
    request.set_steps(std::max(steps, 1));
    return llvm::Error::success();
  }

  records::GraphRequest request;
  std::string after;
  int rewrite = -1;
  std::string groups;
  std::string around;
  int steps = 2;
};

Commands::Add<Graph> command("graph", "Draw the dataflow graph of a stage");

} // namespace
} // namespace stairwell
