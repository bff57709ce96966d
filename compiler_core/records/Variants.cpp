#include "compiler_core/records/Variants.h"

#include <algorithm>

namespace stairwell {

const records::Variant *findVariant(const records::Workspace &workspace, const std::string &name) {
  auto found = std::ranges::find(workspace.variants(), name, &records::Variant::name);
  return found == workspace.variants().end() ? nullptr : &*found;
}

void trimForSaving(records::Measures &measures) {
  constexpr size_t mostOutputBytes = 4'000'000;
  constexpr int mostEvents = 2000;
  size_t bytes = 0;
  for (const records::Tensor &output : measures.outputs())
    bytes += output.data().size();
  if (bytes > mostOutputBytes)
    measures.clear_outputs();
  if (measures.profile().events_size() > mostEvents)
    measures.mutable_profile()->clear_events();
}

} // namespace stairwell
