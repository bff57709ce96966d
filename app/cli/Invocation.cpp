#include "app/cli/Invocation.h"

#include "compiler_core/support/errors/Files.h"

#include "compiler_core/records/ToolSteps.h"
#include <cmath>

using namespace llvm;

namespace stairwell {

Expected<records::Stage> Invocation::stageAfter(StringRef after, records::Opened *result) {
  int index = -1;
  bool isIndex = !after.getAsInteger(10, index);
  auto [pass, runText] = after.split('#');
  int run = 1;
  if (!runText.empty() && runText.getAsInteger(10, run))
    return badInput("'{0}' names no stage; write the pass's second run as {1}#2", after, pass);

  std::optional<int> steps;
  std::vector<std::string> passes;
  records::Stage last;
  bool found = false;
  int runs = 0;
  auto onOpened = [&](const records::Opened &opened) {
    if (result)
      *result = opened;
    steps = indexOfLastStep(opened);
  };
  auto onStage = [&, pass = pass](const records::Stage &stage) {
    last = stage;
    passes.push_back(stage.pass());
    runs += stage.pass() == pass;
    if (after.empty())
      found = stage.index() == steps;
    else
      found = isIndex ? stage.index() == index : stage.pass() == pass && runs == run;
    return !found;
  };
  if (Error error = session.compile(recipe, onOpened, onStage))
    return error;
  if (found || after.empty())
    return last;
  return badInput("there is no stage '{0}'; the {1} stages, from 0, are: {2}", after, passes.size(),
                  join(passes, ", "));
}

Expected<records::Stage> Invocation::stageAfter(StringRef after, int rewrite) {
  Expected<records::Stage> stage = stageAfter(after);
  return stage && rewrite >= 0 ? session.stageAfterRewrite(*stage, rewrite) : std::move(stage);
}

Error Invocation::compileAll(records::Opened &opened, std::vector<records::Stage> &stages) {
  return session.compile(
      recipe, [&](const records::Opened &found) { setPhases(opened = found, stages); },
      [&](const records::Stage &stage) {
        stages.push_back(stage);
        return true;
      });
}

records::Workspace Invocation::savedWorkspace() const {
  records::Workspace saved = workspace;
  *saved.mutable_inputs() = recipe.inputs();
  saved.mutable_recipe()->clear_inputs();
  return saved;
}

raw_ostream &Invocation::out() {
  terminal.clearProgress();
  return outs();
}

void Invocation::print(llvm::json::Object result) {
  out() << llvm::json::Value(std::move(result)) << '\n';
  printedJson = true;
}

json::Value jsonNumber(double number) {
  return std::isfinite(number) ? json::Value(number) : json::Value(nullptr);
}

json::Value textOrNull(const std::string &text) {
  return text.empty() ? json::Value(nullptr) : json::Value(text);
}

std::string firstFew(ArrayRef<StringRef> names) {
  constexpr size_t few = 3;
  return join(names.take_front(few), ", ") +
         (names.size() > few ? formatv(" and {0} more", names.size() - few).str() : "");
}

} // namespace stairwell
