#include "views/run/InputChoice.h"

namespace stairwell {

InputChoice InputChoice::of(const records::Inputs &inputs, const std::string &name) {
  for (auto [kind, entries] : {std::pair{File, &inputs.files()}, {Typed, &inputs.values()}})
    for (const std::string &entry : *entries)
      if (entry.starts_with(name + "="))
        return {kind, QString::fromStdString(entry.substr(name.size() + 1))};
  return {};
}

void InputChoice::applyTo(records::Inputs &inputs, const std::string &name) const {
  auto isOwn = [&](const std::string &entry) { return entry.starts_with(name + "="); };
  for (auto *entries : {inputs.mutable_files(), inputs.mutable_values()})
    entries->erase(std::remove_if(entries->begin(), entries->end(), isOwn), entries->end());
  if (kind != Default && !text.trimmed().isEmpty())
    *(kind == File ? inputs.add_files() : inputs.add_values()) = name + "=" + text.toStdString();
}

} // namespace stairwell
