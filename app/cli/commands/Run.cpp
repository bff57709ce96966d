#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "app/cli/TensorOutput.h"
#include "compiler_core/records/Run.pb.h"
#include "compiler_core/records/TensorComparison.h"
#include "compiler_core/support/ProtectedInputs.h"
#include "compiler_core/support/errors/Files.h"

namespace stairwell {
namespace {

class Run : public Command {
public:
  void addOptions(Options &options) override {
    options.addAfter(after);
    options.add("--output-dir", folder, "Write output_0.npy, output_1.npy, ... here");
    options.add("--expect", expected, "A file to compare the next output with");
    options.add("--rtol", relative, "The relative tolerance (default: 1e-3)");
    options.add("--atol", absolute, "The absolute tolerance (default: 1e-5)");
  }

  llvm::Error run(Invocation &invocation) override {
    protectInputs("expected", expected);
    records::RunRequest request;
    *request.mutable_inputs() = invocation.recipe.inputs();
    request.mutable_expected_files()->Add(expected.begin(), expected.end());
    if (!after.empty()) {
      llvm::Expected<records::Stage> stage = invocation.stageAfter(after);
      if (!stage)
        return stage.takeError();
      request.set_stage(stage->key());
    }
    llvm::Expected<records::RunResult> result =
        after.empty() ? invocation.session.run(invocation.recipe, request)
                      : invocation.session.run(request);
    if (!result)
      return result.takeError();
    // As in the window, a folder's outputs say nothing about inputs that are not the folder's.
    if (const records::Inputs &saved = invocation.workspace.inputs();
        expected.empty() && saved.files_size() + saved.values_size() > 0)
      result->clear_expected();
    if (llvm::Error error = saveOutputs(folder, result->outputs()))
      return error;
    return report(*result, invocation);
  }

private:
  llvm::Error report(const records::RunResult &result, Invocation &invocation) const {
    Tolerance tolerance;
    tolerance.relative = invocation.relativeTolerance(relative, tolerance.relative);
    if (const records::RunOptions &saved = invocation.workspace.run();
        absolute >= 0 || saved.has_absolute_tolerance())
      tolerance.absolute = absolute >= 0 ? absolute : saved.absolute_tolerance();
    llvm::Error disagreements = llvm::Error::success();
    if (result.expected_size() > result.outputs_size())
      disagreements = badInput("{0} outputs were expected, but the model has {1}",
                               result.expected_size(), result.outputs_size());
    if (!invocation.json)
      invocation.out() << result.printed();
    llvm::json::Array outputs;
    for (auto [index, output] : llvm::enumerate(result.outputs())) {
      llvm::json::Object row = toJson(output);
      if (!invocation.json)
        printTensor(invocation.out(), output);
      if (std::cmp_less(index, result.expected_size())) {
        TensorComparison comparison = compareTensors(output, result.expected(index), tolerance);
        std::string verdict = describe(comparison, output, result.expected(index));
        row["agrees"] = comparison.agrees();
        row["largest_absolute_error"] = jsonNumber(comparison.largestAbsoluteError);
        row["largest_relative_error"] = jsonNumber(comparison.largestRelativeError);
        if (!comparison.agrees())
          disagreements = llvm::joinErrors(std::move(disagreements),
                                           badInput("output '{0}': {1}", output.name(), verdict));
        else if (!invocation.json)
          invocation.out() << "  " << verdict << '\n';
      }
      outputs.push_back(std::move(row));
    }
    if (invocation.json)
      invocation.print(llvm::json::Object{{"outputs", std::move(outputs)},
                                          {"printed", result.printed()},
                                          {"compile_seconds", result.compile_seconds()},
                                          {"run_ms", result.median_ms()}});
    return disagreements;
  }

  std::string after, folder;
  std::vector<std::string> expected;
  double relative = -1, absolute = -1;
};

Commands::Add<Run> command("run", "Compile and run, and compare with expected outputs");

} // namespace
} // namespace stairwell
