#include "compiler_core/session/CommandLine.h"

#include "compiler_core/engine/Steps.h"
#include "compiler_core/session/Registry.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

namespace stairwell {

std::vector<std::string> argumentsOf(const records::Recipe &recipe) {
  std::vector<std::string> words = {recipe.file()};
  auto add = [&](StringRef option, const std::string &value, bool isSet) {
    if (isSet)
      append_values(words, option.str(), value);
  };
  const bool hasOwnPasses = recipe.has_pipeline() && !recipe.follows_level();
  if (!hasOwnPasses && recipe.level() == records::Recipe::O0)
    words.emplace_back("-O0");
  const records::Tool &tool = recipe.tool();
  add("--tool", tool.program(), recipe.has_tool());
  add("--tool-pipeline", toolPipelineText(recipe.pipeline()),
      recipe.has_tool() && recipe.has_pipeline());
  for (const std::string &argument : tool.arguments())
    words.push_back("--tool-arg=" + argument);
  add("--tool-timeout", std::to_string(tool.seconds()), tool.seconds() > 0);
  add("--pipeline", pipelineText(recipe.pipeline()), hasOwnPasses);
  add("--part", std::to_string(recipe.part()), recipe.part() > 0);
  add("--function", recipe.function(), !recipe.function().empty());
  for (const auto &[name, size] :
       std::map<std::string, int64_t>(recipe.dims().begin(), recipe.dims().end()))
    add("--dim", name + "=" + std::to_string(size), true);
  for (const auto &[name, shape] :
       std::map<std::string, records::Shape>(recipe.shapes().begin(), recipe.shapes().end()))
    add("--shape", name + "=" + join(map_range(shape.sizes(), itostr), "x"), true);
  for (const std::string &constant : recipe.constants())
    add("--constant", constant, true);
  for (const std::string &node : recipe.steering().unfused())
    add("--unfuse", node, true);
  add("--memory-budget", std::to_string(recipe.memory_budget()), recipe.has_memory_budget());
  add("--threads", std::to_string(recipe.threads()), recipe.threads() > 0);
  add("--target", recipe.triple(), !recipe.triple().empty());
  add("--cpu", recipe.cpu(), !recipe.cpu().empty());
  append_range(words, pluginArguments());
  return words;
}

} // namespace stairwell
