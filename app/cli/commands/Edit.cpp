#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "app/cli/Workspaces.h"
#include "compiler_core/records/RecipeEdits.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/NodeNames.h"

namespace stairwell {
namespace {

class EditOps : public Command {
public:
  void addOptions(Options &options) override {
    options.addAfter(after);
    options.require();
    options.add("--op", opNames, "Change the ops of this kind, such as onnx.LeakyRelu");
    options.add("--node", nodes, "Change only what came from this ONNX node");
    options.add("--set", settings, "NAME=VALUE; with no value, the attribute is removed");
    options.require();
    options.add("-o,--output", output, "The workspace to write");
    options.require();
  }

  llvm::Error run(Invocation &invocation) override {
    if (opNames.empty() && nodes.empty())
      return badInput("--op or --node must say which ops to change");
    records::Workspace workspace = invocation.savedWorkspace();
    records::Opened opened;
    llvm::Expected<records::Stage> stage = invocation.stageAfter(after, &opened);
    if (!stage)
      return stage.takeError();
    if (!stage->can_be_edited())
      return badInput("the stage '{0}' cannot be edited", stage->pass());
    records::SetAttributeRequest request;
    request.set_stage(stage->key());
    if (llvm::Error error = chooseOps(request, invocation.session))
      return error;
    for (llvm::StringRef setting : settings) {
      if (!setting.contains('='))
        return badInput("--set takes NAME=VALUE, not {0}", setting);
      (*request.mutable_values())[setting.split('=').first.str()] = setting.split('=').second;
    }
    llvm::Expected<records::Step> edit = invocation.session.setAttributes(request);
    if (!edit)
      return edit.takeError();
    addEditAfter(*workspace.mutable_recipe(), opened.pipeline(), *stage, std::move(*edit));
    workspace.set_stage(stage->index() + 1);
    if (llvm::Error error = writeWorkspace(workspace, output))
      return error;
    if (invocation.json)
      invocation.print(llvm::json::Object{{"file", output}, {"ops", request.ops_size()}});
    else
      invocation.out() << "wrote " << output << '\n';
    return llvm::Error::success();
  }

private:
  llvm::Error chooseOps(records::SetAttributeRequest &request, Session &session) const {
    auto loaded = session.load(request.stage());
    if (!loaded)
      return loaded.takeError();
    auto isWanted = [&](llvm::StringRef node) { return llvm::is_contained(nodes, node); };
    for (auto [id, op] : llvm::enumerate((*loaded)->ids.ops()))
      if ((opNames.empty() || llvm::is_contained(opNames, op->getName().getStringRef())) &&
          (nodes.empty() || llvm::any_of(nodeNames(op->getLoc()), isWanted)))
        request.add_ops(id);
    return request.ops().empty() ? badInput("the stage has no such op") : llvm::Error::success();
  }

  std::string after, output;
  std::vector<std::string> opNames, nodes, settings;
};

Commands::Add<EditOps> command("edit", "Set attributes of many ops, as an edit in a workspace");

} // namespace
} // namespace stairwell
