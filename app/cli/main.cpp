#include "app/cli/Arguments.h"
#include "app/cli/Invocation.h"
#include "app/cli/Workspaces.h"
#include "app/painter/PlanPainter.h"
#include "compiler_core/engine/GivenSchedules.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/records/InputFiles.h"
#include "compiler_core/session/Registry.h"
#include "compiler_core/support/ProtectedInputs.h"
#include "compiler_core/support/errors/ChildProcess.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Diagnostics.h"

LLVM_INSTANTIATE_REGISTRY(stairwell::Commands)

using namespace stairwell;

namespace {

/// With `--json`, standard output is one object even when there is no result.
ExitStatus fail(ExitStatus status, llvm::Error error, Terminal &terminal, bool needsJson) {
  std::vector<records::Diagnostic> diagnostics = toDiagnostics(std::move(error));
  for (const records::Diagnostic &diagnostic : diagnostics)
    terminal.onDiagnostic(diagnostic);
  if (needsJson)
    llvm::outs() << llvm::json::Value(llvm::json::Object{{"error", toText(diagnostics.front())}})
                 << '\n';
  return diagnostics.front().is_crash() ? InternalFault : status;
}

ExitStatus runCommand(Arguments &arguments, llvm::StringRef store, Observer &supervisor) {
  Terminal terminal(supervisor);
  terminal.begin("loading the passes");
  registerCompiler();
  if (llvm::Error error = loadPlugins(arguments.passPlugins, arguments.dialectPlugins))
    return fail(BadInput, std::move(error), terminal, arguments.json);
  if (llvm::Error error = arguments.tool.agree())
    return fail(BadInput, std::move(error), terminal, arguments.json);
  if (arguments.pipeline)
    if (llvm::Error error =
            parsePipeline(*arguments.pipeline).moveInto(*arguments.recipe.mutable_pipeline()))
      return fail(WrongUsage, std::move(error), terminal, arguments.json);

  if (!arguments.schedules.empty()) {
    llvm::Expected<records::Steering> steering = readSteering(arguments.schedules);
    if (!steering)
      return fail(BadInput, steering.takeError(), terminal, arguments.json);
    arguments.recipe.mutable_steering()->MergeFrom(*steering);
    protectInputs("schedules", {arguments.schedules});
  }

  Session session(store.str(), terminal, paintPlan);
  llvm::Expected<records::Workspace> workspace =
      workspaceOf(arguments, /*isSecond=*/false, session);
  if (!workspace)
    return fail(BadInput, workspace.takeError(), terminal, arguments.json);
  protectInputs("file", {arguments.recipe.file(), workspace->recipe().file()});
  protectInputs("inputs", filesOf(workspace->recipe().inputs()));
  protectInputs("constants", filesOf(constantsOf(workspace->recipe())));
  Invocation invocation(std::move(*workspace), arguments.json, session, terminal);
  if (arguments.command->takesSecondFile()) {
    llvm::Expected<records::Workspace> second = workspaceOf(arguments, /*isSecond=*/true, session);
    if (!second)
      return fail(BadInput, second.takeError(), terminal, arguments.json);
    invocation.secondRecipe = second->recipe();
  }
  if (llvm::Error error = arguments.command->run(invocation)) {
    const ExitStatus status = error.isA<UsageError>() ? WrongUsage : BadInput;
    return fail(status, std::move(error), terminal, arguments.json && !invocation.hasPrintedJson());
  }
  invocation.out().flush();
  if (std::error_code code = llvm::outs().error())
    return fail(BadInput, llvm::createFileError("standard output", code), terminal, false);
  return invocation.hasFoundFault ? BadInput : Success;
}

} // namespace

// The command runs in a child process, so that a pass or a kernel that crashes can be named.
int main(int argc, char **argv) {
  std::variant<Arguments, ExitStatus> parsed = parseArguments(argc, argv);
  auto *arguments = std::get_if<Arguments>(&parsed);
  if (!arguments)
    return std::get<ExitStatus>(parsed);

  Observer nobody;
  Terminal terminal(nobody);
  surviveFileSizeLimit();
  ScratchFolder store;
  if (store.failure())
    return fail(BadInput, toError(store.failure()), terminal, arguments->json);

  llvm::Expected<ChildExit> child = runInChild(
      [&](Observer &supervisor) { return runCommand(*arguments, store.path(), supervisor); });
  if (!child)
    return fail(InternalFault, child.takeError(), terminal, arguments->json);
  if (!child->fault.empty())
    return fail(child->isFaultOfInput ? BadInput : InternalFault,
                llvm::createStringError(child->fault), terminal, arguments->json);
  return child->status;
}
