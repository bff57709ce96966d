#include "compiler_core/session/blame/Blame.h"

#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/session/blame/Trial.h"
#include "compiler_core/support/ProtectedInputs.h"

#include "llvm/Support/FormatVariadic.h"

namespace stairwell {
namespace {

llvm::json::Object toJson(const records::Blame &found) {
  llvm::json::Object result{{"pass", textOrNull(found.pass())},
                            {"nodes", jsonArray(found.nodes())},
                            {"rewrite", nullptr},
                            {"pattern", textOrNull(found.pattern())}};
  if (found.rewrite() > 0)
    result["rewrite"] = found.rewrite();
  if (!found.pass().empty())
    result["index"] = found.index();
  if (!found.symptom().empty())
    result["symptom"] = found.symptom();
  return result;
}

void print(llvm::raw_ostream &stream, const records::Blame &found) {
  if (found.pass().empty()) {
    if (found.symptom().empty())
      stream << "No pass is at fault: the outputs agree with those of -O0.\n";
    else
      stream << "No pass is found at fault, but no way of compiling gives the expected outputs: "
             << found.symptom() << '\n';
    return;
  }
  stream << llvm::formatv("pass     {0} (stage {1})\n", found.pass(), found.index());
  if (found.rewrite() > 0)
    stream << llvm::formatv("rewrite  {0} of {1}, {2}\n", found.rewrite(), found.rewrites(),
                            found.pattern());
  if (!found.nodes().empty())
    stream << "node     " << llvm::join(found.nodes(), ", ") << '\n';
  stream << "symptom  " << found.symptom() << '\n';
}

class Blame : public Command {
public:
  void addOptions(Options &options) override {
    addTolerance(options);
    options.add("--expect", expected, "A file with the right values of the next output");
    options.add("--exit-code", setsExitCode, "Exit with status 1 if a pass is at fault");
  }

  llvm::Error run(Invocation &invocation) override {
    protectInputs("expected", expected);
    auto found = blame(invocation.session, requestOf(invocation), [](const auto &) {});
    if (!found)
      return found.takeError();
    invocation.hasFoundFault = setsExitCode && !found->pass().empty();
    if (invocation.json)
      invocation.print(toJson(*found));
    else
      print(invocation.out(), *found);
    return llvm::Error::success();
  }

protected:
  void addTolerance(Options &options) {
    options.add("--tolerance", tolerance,
                "The error allowed, as a fraction of an output's largest value (default: 1e-3)");
  }

  records::BlameRequest requestOf(const Invocation &invocation) const {
    records::BlameRequest request;
    *request.mutable_recipe() = invocation.recipe;
    *request.mutable_inputs() = invocation.recipe.inputs();
    request.set_tolerance(invocation.relativeTolerance(tolerance, defaultBlameTolerance));
    request.mutable_expected_files()->Add(expected.begin(), expected.end());
    return request;
  }

private:
  double tolerance = -1;
  std::vector<std::string> expected;
  bool setsExitCode = false;
};

class Reduce : public Blame {
public:
  void addOptions(Options &options) override {
    addTolerance(options);
    options.add("-o,--output", folder,
                "The folder for the small model, its inputs and the command");
    options.require();
  }

  llvm::Error run(Invocation &invocation) override {
    records::ReduceRequest request;
    *request.mutable_fault() = requestOf(invocation);
    request.set_folder(folder);
    auto reduced = reduce(invocation.session, request, [](const auto &) {});
    if (!reduced)
      return reduced.takeError();
    if (invocation.json) {
      llvm::json::Object result = toJson(reduced->blame());
      result["file"] = reduced->file();
      result["ops"] = result["onnx_ops"] = reduced->ops();
      result["command"] = reduced->command();
      invocation.print(std::move(result));
    } else {
      print(invocation.out(), reduced->blame());
      invocation.out() << llvm::formatv("ops      {0}\ncommand  {1}\n", reduced->ops(),
                                        reduced->command());
    }
    return llvm::Error::success();
  }

private:
  std::string folder;
};

Commands::Add<Blame> blameCommand("blame", "Name the first pass that changes the outputs");
Commands::Add<Reduce> reduceCommand("reduce", "Cut a model down to a few ops that show a fault");

} // namespace
} // namespace stairwell
