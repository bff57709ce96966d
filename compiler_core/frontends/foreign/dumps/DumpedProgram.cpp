#include "compiler_core/frontends/foreign/dumps/DumpedProgram.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace stairwell {

DumpedProgram::Update DumpedProgram::update(PrintedOp op, size_t namesake) {
  std::vector<Place> namesakes = namesakesOf(op);
  PrintedOp *place = namesake < namesakes.size() ? namesakes[namesake].op : nullptr;
  if (op.isModule() && (namesakes.empty() || op.key() == module.key())) {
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

std::vector<DumpedProgram::Place> DumpedProgram::namesakesOf(const PrintedOp &op) {
  llvm::SmallVector<PrintedOp *, 1> found = places.lookup(op.key());
  // A symbol alone would mistake one container for another of its name.
  if (found.empty() && (op.nested.empty() || op.name.ends_with("module")))
    found = places.lookup(op.symbol);
  llvm::erase_if(found, [&](PrintedOp *other) { return other->isModule() != op.isModule(); });
  // Of two ops with one symbol, such as an export and its function, passes run on the function.
  if (llvm::any_of(found, std::mem_fn(&PrintedOp::isFunction)))
    llvm::erase_if(found, std::not_fn(&PrintedOp::isFunction));
  if (found.size() <= 1)
    return found.empty() ? std::vector<Place>() : std::vector<Place>{{found.front(), {}}};

  const llvm::SmallPtrSet<PrintedOp *, 8> wanted(llvm::from_range, found);
  std::vector<Place> ordered;
  llvm::SmallVector<llvm::StringRef, 2> within;
  auto visit = [&](auto &self, PrintedOp &each) -> void {
    if (wanted.contains(&each))
      ordered.push_back({&each, within});
    within.push_back(each.symbol);
    for (PrintedOp &nested : each.nested)
      self(self, nested);
    within.pop_back();
  };
  visit(visit, module);
  for (PrintedOp &each : added)
    visit(visit, each);
  for (Place &place : ordered)
    llvm::erase(place.within, "");
  return ordered;
}

void DumpedProgram::setListed(PrintedOp &op, bool listed) {
  for (const std::string &key : {op.key(), op.symbol.str()}) {
    llvm::SmallVector<PrintedOp *, 1> &ops = places[key];
    if (!listed)
      llvm::erase(ops, &op);
    else if (!key.empty() && (ops.empty() || ops.back() != &op))
      ops.push_back(&op);
  }
  for (PrintedOp &nested : op.nested)
    setListed(nested, listed);
}

} // namespace stairwell
