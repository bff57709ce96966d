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
  if (!recipe.has_pipeline() && recipe.level() == records::Recipe::O0)
    words.emplace_back("-O0");
  add("--pipeline", pipelineText(recipe.pipeline()), recipe.has_pipeline());
  add("--part", std::to_string(recipe.part()), recipe.part() > 0);
  add("--function", recipe.function(), !recipe.function().empty());
  for (const auto &[name, size] :
       std::map<std::string, int64_t>(recipe.dims().begin(), recipe.dims().end()))
    add("--dim", name + "=" + std::to_string(size), true);
  for (const auto &[name, shape] :
       std::map<std::string, records::Shape>(recipe.shapes().begin(), recipe.shapes().end()))
    add("--shape", name + "=" + join(map_range(shape.sizes(), itostr), "x"), true);
  add("--threads", std::to_string(recipe.threads()), recipe.threads() > 0);
  add("--target", recipe.triple(), !recipe.triple().empty());
  add("--cpu", recipe.cpu(), !recipe.cpu().empty());
  append_range(words, pluginArguments());
  return words;
}

std::string shellCommand(ArrayRef<std::string> words) {
  auto quoted = [](StringRef word) {
    if (!word.empty() &&
        all_of(word, [](char c) { return isAlnum(c) || StringRef("+,-./:=@_").contains(c); }))
      return word.str();
    return "'" + join(to_vector(split(word, '\'')), "'\\''") + "'";
  };
  return join(map_range(words, quoted), " ");
}

} // namespace stairwell
