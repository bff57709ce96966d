#include "compiler_core/frontends/foreign/dumps/MlirDumps.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace stairwell {

void MlirDumps::lookAhead(ArrayRef<HeadedDump> dumps) {
  inlinesAliases = inlinesAliases || any_of(dumps, [](const HeadedDump &dump) {
                     return !dump.header.isLlvm && !PrintedOp::headOf(dump.text).isModule();
                   });
}

bool MlirDumps::update(ArrayRef<HeadedDump> dumps, size_t position) {
  const HeadedDump &dump = dumps[position];
  // Most passes change nothing, and their dumps need not be read again.
  if (previous && dump.place.hash() == last.hash() && !hasNamesakes && dump.folder == lastFolder) {
    lastUpdate.changed = false;
    last.set_adds(false);
    return true;
  }
  std::optional<PrintedOp> op = PrintedOp::parse(dump.text, inlinesAliases);
  if (!op)
    return false;
  std::vector<DumpedProgram::Place> namesakes = program.namesakesOf(*op);
  hasNamesakes = namesakes.size() > 1;
  const size_t namesake = chooser.choose(position, *op, namesakes);
  last = dump.place;
  last.set_form(records::Dump::MLIR);
  last.set_key(op->key() + "#" + std::to_string(namesake));
  last.set_namesake(namesake);
  last.set_inlines_aliases(inlinesAliases);
  lastFolder = dump.folder;
  lastOp = (op->name + (op->symbol.empty() ? "" : " @") + op->symbol).str();
  if (namesake < namesakes.size() && !namesakes[namesake].within.empty())
    lastOp += " in @" + join(namesakes[namesake].within, "::@");
  lastUpdate = program.update(std::move(*op), namesake);
  last.set_adds(lastUpdate.effect == DumpedProgram::Effect::Added);
  if (lastUpdate.effect == DumpedProgram::Effect::ReplacedAll)
    last.clear_key();
  return true;
}

// An "after" dump is the result of its own pass. A "before" dump is the result of the last pass
// that was announced for the same op or for the module, unless an "after" dump has shown that.
std::optional<records::StoredStage> MlirDumps::stageOf(const HeadedDump &dump) {
  const DumpHeader &header = dump.header;
  records::StoredStage stored;
  records::Stage &stage = *stored.mutable_stage();
  std::optional<DumpHeader> cause = previous;
  if (last.key().empty()) {
    stage.set_scope(!header.before ? header.scope : previous ? previous->scope : "");
    previousOfOp.clear();
    previousOfModule = header;
  } else {
    stage.set_scope(lastOp);
    cause = std::exchange(previousOfOp[last.key()], header);
    cause = cause ? cause : previousOfModule;
  }
  previous = header;

  if (const DumpHeader *own = !header.before           ? &header
                              : cause && cause->before ? &*cause
                                                       : nullptr) {
    stage.set_pass(own->pass);
    stage.set_options(own->options);
  } else if (!lastUpdate.changed) {
    return std::nullopt;
  } else if (cause) {
    stage.set_pass("before-" + header.pass);
  }
  stage.set_kind(records::Stage::TEXT);
  stage.set_changed(lastUpdate.changed);
  *stored.mutable_dump() = last;
  stored.mutable_dump()->set_has_failed(header.failed);
  return stored;
}

void MlirDumps::list(ArrayRef<HeadedDump> dumps, std::vector<records::StoredStage> &stages) {
  chooser.turnTo(dumps);
  for (size_t position = 0; position < dumps.size(); ++position)
    if (update(dumps, position))
      if (std::optional<records::StoredStage> stage = stageOf(dumps[position]))
        stages.push_back(std::move(*stage));
}

} // namespace stairwell
