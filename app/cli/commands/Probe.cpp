#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "app/cli/TensorOutput.h"
#include "compiler_core/session/blame/Probes.h"
#include "compiler_core/session/blame/Trial.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Diagnostics.h"

namespace stairwell {
namespace {

class Probe : public Command {
public:
  void addOptions(Options &options) override {
    options.add("--node", nodes,
                "A node or tensor to show; with none, the first bad node is sought");
    options.add("--output-dir", folder, "Write them here as output_0.npy, output_1.npy, ...");
    options.add("--reference", reference,
                "An .npz of right values by name; without it, NaN and infinity are bad");
    options.add("--tolerance", tolerance,
                "The error allowed, as a fraction of a tensor's largest value (default: 1e-3)");
    options.add("--exit-code", setsExitCode, "Exit with status 1 if there is a bad node");
  }

  llvm::Error run(Invocation &invocation) override {
    if (nodes.empty() && !folder.empty())
      return badInput("--output-dir saves the tensors that --node names, and none is named");
    if (!nodes.empty() && (setsExitCode || !reference.empty()))
      return badInput("--node only shows tensors; leave it out to use --reference or --exit-code");
    return nodes.empty() ? findBadNode(invocation) : showNodes(invocation);
  }

private:
  llvm::Error showNodes(Invocation &invocation) const {
    records::ProbeRequest request;
    *request.mutable_recipe() = invocation.recipe;
    *request.mutable_inputs() = invocation.recipe.inputs();
    request.mutable_nodes()->Add(nodes.begin(), nodes.end());
    llvm::Expected<records::Probed> probed = probe(invocation.session, request);
    if (!probed)
      return probed.takeError();
    for (const std::string &node : probed->unfused_nodes())
      invocation.session.observer().onDiagnostic(makeDiagnostic(
          records::Diagnostic::NOTE, "without the probe, '" + node + "' is fused or folded away"));

    llvm::json::Array tensors;
    for (const records::Tensor &tensor : probed->tensors()) {
      tensors.push_back(toJson(tensor));
      if (!invocation.json)
        printTensor(invocation.out(), tensor);
    }
    if (llvm::Error error = saveOutputs(folder, probed->tensors()))
      return error;
    if (invocation.json)
      invocation.print(llvm::json::Object{{"outputs", std::move(tensors)},
                                          {"unfused_nodes", jsonArray(probed->unfused_nodes())}});
    return llvm::Error::success();
  }

  llvm::Error findBadNode(Invocation &invocation) const {
    records::FirstBadNodeRequest request;
    *request.mutable_recipe() = invocation.recipe;
    *request.mutable_inputs() = invocation.recipe.inputs();
    request.set_reference_file(reference);
    request.set_tolerance(invocation.relativeTolerance(tolerance, defaultBlameTolerance));
    llvm::Expected<records::FirstBadNode> bad = findFirstBadNode(invocation.session, request);
    if (!bad)
      return bad.takeError();
    invocation.hasFoundFault = setsExitCode && !bad->node().empty();
    if (invocation.json && bad->node().empty())
      invocation.print(llvm::json::Object{{"node", nullptr}});
    else if (invocation.json)
      invocation.print(llvm::json::Object{{"node", bad->node()}, {"symptom", bad->symptom()}});
    else if (!bad->node().empty())
      invocation.out() << "node     " << bad->node() << "\nsymptom  " << bad->symptom() << '\n';
    else
      invocation.out() << (reference.empty() ? "No node yields NaN or infinity.\n"
                                             : "Every node agrees with the reference.\n");
    return llvm::Error::success();
  }

  std::vector<std::string> nodes;
  std::string folder;
  std::string reference;
  double tolerance = -1;
  bool setsExitCode = false;
};

Commands::Add<Probe> command("probe", "Show intermediate tensors, or find the first bad one");

} // namespace
} // namespace stairwell
