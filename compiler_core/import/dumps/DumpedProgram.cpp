#include "compiler_core/import/dumps/DumpedProgram.h"

namespace stairwell {

DumpedProgram::Update DumpedProgram::update(PrintedOp op) {
  PrintedOp *place = find(op);
  if (op.isModule() && (!place || op.key() == module.key())) {
    bool changed = !added.empty() || !module.sameText(op);
    module = std::move(op);
    added.clear();
    places.clear();
    for (PrintedOp &nested : module.nested)
      setListed(nested, true);
    return {Effect::ReplacedAll, changed};
  }
  Update update{place ? Effect::ReplacedPart : Effect::Added, !place || !place->sameText(op)};
  if (place)
    setListed(*place, false);
  else
    place = &added.emplace_back();
  *place = std::move(op);
  setListed(*place, true);
  return update;
}

std::string DumpedProgram::text() const {
  std::string text;
  module.print(text);
  for (const PrintedOp &op : added)
    op.print(text);
  return text;
}

PrintedOp *DumpedProgram::find(const PrintedOp &op) const {
  PrintedOp *place = places.lookup(op.key());
  // A symbol alone would mistake one container for another of its name.
  if (!place && (op.nested.empty() || op.name.ends_with("module")))
    place = places.lookup(op.symbol);
  return place && place->isModule() == op.isModule() ? place : nullptr;
}

void DumpedProgram::setListed(PrintedOp &op, bool listed) {
  for (const std::string &key : {op.key(), op.symbol.str()}) {
    // Of two ops with one symbol, such as an export and its function, passes run on the function.
    if (listed && !key.empty() && (op.name.ends_with("func") || !places.contains(key)))
      places[key] = &op;
    else if (!listed && places.lookup(key) == &op)
      places.erase(key);
  }
  for (PrintedOp &nested : op.nested)
    setListed(nested, listed);
}

} // namespace stairwell
