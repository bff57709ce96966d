#include "views/pipeline/PassLibrary.h"

namespace stairwell {

PassLibrary::PassLibrary(Workbench &workbench)
    : compilation(workbench.compilation), channel(workbench.workers, Lane::Query) {}

void PassLibrary::whenLoaded(std::function<void()> use) {
  const bool hasTool = compilation.recipe().has_tool() && !compilation.stages().empty();
  const std::string input = hasTool ? compilation.stages().front().key() : "";
  if (!passes.passes().empty() && input == toolInput)
    return use();
  records::PassCatalogRequest request;
  if (hasTool)
    *request.mutable_tool() = compilation.recipe().tool();
  channel.ask(request, [this, input, use = std::move(use)](records::PassCatalog &reply) {
    toolInput = input;
    passes = std::move(reply);
    use();
  });
}

const records::PassDescription *PassLibrary::find(const std::string &name, bool byTool) const {
  for (const records::PassDescription &pass : passes.passes())
    if (pass.name() == name && pass.by_tool() == byTool)
      return &pass;
  return nullptr;
}

} // namespace stairwell
