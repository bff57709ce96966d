#include "app/cli/Command.h"
#include "app/cli/Invocation.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/session/CommandLine.h"
#include "compiler_core/support/ir/Diagnostics.h"

#include "compiler_core/support/errors/ShellCommand.h"
#include "llvm/Support/FormatVariadic.h"

namespace stairwell {
namespace {

void offerPipelineOfFile(const records::Opened &opened, Observer &observer) {
  llvm::StringRef source = opened.is_reproducer() ? "this crash reproducer"
                           : opened.is_script()   ? "the file's transform script"
                                                  : "the file's RUN line";
  auto note = [&](const llvm::Twine &text) {
    observer.onDiagnostic(makeDiagnostic(records::Diagnostic::NOTE, text));
  };
  if (!opened.run_line_tool().empty() && opened.tool_files().empty())
    note("the file is a test of " + opened.run_line_tool() + ", which --run-line would run");
  if (!opened.run_line().steps().empty())
    note("for the passes of " + source + ", give " +
         shellCommand({"--pipeline", pipelineText(opened.run_line())}));
  if (!opened.unknown_passes().empty())
    note("these passes of " + source +
         " are unknown here, and left out: " + llvm::join(opened.unknown_passes(), ", "));
}

llvm::json::Object toJson(const records::Stage &stage) {
  llvm::json::Object row{{"index", stage.index()},
                         {"pass", stage.pass()},
                         {"changed", stage.changed()},
                         {"ops", stage.ops()},
                         {"seconds", stage.seconds()}};
  for (const auto &[name, value] :
       {std::pair("phase", stage.phase()), {"scope", stage.scope()}, {"options", stage.options()}})
    if (!value.empty())
      row[name] = value;
  return row;
}

class Passes : public Command {
public:
  llvm::Error run(Invocation &invocation) override {
    records::Opened opened;
    std::vector<records::Stage> stages;
    llvm::Error failure = invocation.compileAll(opened, stages);
    if (stages.empty())
      return failure;

    llvm::json::Array rows;
    // A log tells neither counts nor times.
    bool isLog = opened.format() == records::Opened::DUMPS;
    if (!invocation.json && !isLog)
      invocation.out() << llvm::formatv("{0,5}  {1,-34} {2,8} {3,9}\n", "stage", "pass", "ops",
                                        "ms");
    for (const records::Stage &stage : stages) {
      if (invocation.json)
        rows.push_back(toJson(stage));
      else if (isLog)
        invocation.out() << llvm::formatv(
            "{0,5}  {1,-50} {2,-9}  {3}{4}\n", stage.index(), stage.pass(),
            stage.changed() ? "" : "no change", stage.summary(),
            stage.options().empty() ? "" : " {" + stage.options() + "}");
      else
        invocation.out() << llvm::formatv("{0,5}  {1,-34} {2,8} {3,9:f1}{4}\n", stage.index(),
                                          stage.pass(), stage.ops(), 1000 * stage.seconds(),
                                          stage.changed() ? "" : "  no change");
    }
    llvm::json::Object result{{"stages", std::move(rows)},
                              {"pipeline", pipelineText(opened.pipeline())},
                              {"tool_pipeline", toolPipelineText(opened.pipeline())},
                              {"file_pipeline", pipelineText(opened.run_line())},
                              {"unknown_passes", jsonArray(opened.unknown_passes())}};
    failure = llvm::handleErrors(std::move(failure), [&](std::unique_ptr<DiagnosedError> error) {
      if (const records::Diagnostic &first = error->diagnostics.front(); !first.command().empty())
        result["reproducer"] = llvm::json::Object{
            {"pass", first.pass()}, {"file", first.reproducer()}, {"command", first.command()}};
      return llvm::Error(std::move(error));
    });
    if (invocation.json)
      invocation.print(std::move(result));
    else
      offerPipelineOfFile(opened, invocation.session.observer());
    return failure;
  }
};

Commands::Add<Passes> command("passes", "List the stages");

} // namespace
} // namespace stairwell
