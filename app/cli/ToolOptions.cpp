#include "app/cli/ToolOptions.h"

#include "compiler_core/engine/tool/ToolPasses.h"
#include "compiler_core/frontends/mlir/MlirFile.h"
#include "compiler_core/frontends/mlir/RunLine.h"
#include "compiler_core/records/ToolSteps.h"
#include "compiler_core/support/Consent.h"
#include "compiler_core/support/errors/Files.h"

using namespace llvm;

namespace stairwell {

Error ToolOptions::agree() const {
  for (const std::string &name : allowed) {
    const std::string path = findProgram(name);
    if (Error error = path.empty() ? badInput("--allow: there is no program '{0}'", name)
                                   : toError(agreeForGood(path)))
      return error;
  }
  agreeForNow(findProgram(program));
  for (StringRef argument : arguments)
    if (StringRef value = argument.split('=').second; !value.empty())
      agreeForNow(std::filesystem::absolute(value.str()).lexically_normal());
  return Error::success();
}

Error ToolOptions::applyTo(records::Recipe &recipe) const {
  std::string name = program;
  if (name.empty() && followsRunLine) {
    Expected<MlirFile> file = MlirFile::read(recipe.file());
    if (!file)
      return file.takeError();
    name = toolOfRunLine(file->runLine());
    if (name.empty())
      return badInput("{0} has no RUN line that starts an opt tool", recipe.file());
  }
  if (name.empty() && !recipe.has_tool())
    return pipeline || !arguments.empty() || seconds > 0
               ? badInput("--tool-pipeline, --tool-arg and --tool-timeout need --tool")
               : Error::success();

  const bool isNew = !recipe.has_tool();
  records::Tool &tool = *recipe.mutable_tool();
  if (const std::string path = findProgram(name); !name.empty())
    tool.set_program(path.empty() ? name : path);
  if (!arguments.empty())
    tool.mutable_arguments()->Assign(arguments.begin(), arguments.end());
  if (seconds > 0)
    tool.set_seconds(seconds);
  if (followsRunLine || (isNew && !pipeline))
    tool.set_follows_run_line(true);
  if (pipeline)
    useToolPasses(recipe, toolSteps(*pipeline));
  return Error::success();
}

} // namespace stairwell
