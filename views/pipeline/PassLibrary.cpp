#include "views/pipeline/PassLibrary.h"

namespace stairwell {

void PassLibrary::whenLoaded(std::function<void()> use) {
  if (!passes.passes().empty())
    return use();
  channel.ask(records::PassCatalogRequest(),
              [this, use = std::move(use)](records::PassCatalog &reply) {
                passes = std::move(reply);
                use();
              });
}

const records::PassDescription *PassLibrary::find(const std::string &name) const {
  for (const records::PassDescription &pass : passes.passes())
    if (pass.name() == name)
      return &pass;
  return nullptr;
}

} // namespace stairwell
