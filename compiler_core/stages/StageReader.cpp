#include "compiler_core/stages/StageReader.h"

#include "compiler_core/frontends/foreign/dumps/DumpLog.h"
#include "compiler_core/frontends/foreign/text/LongStrings.h"
#include "compiler_core/records/StageSyntax.h"
#include "compiler_core/stages/text/StagePrinter.h"
#include "compiler_core/support/errors/Files.h"
#include <llvm/Support/Path.h>

using namespace mlir;

namespace stairwell {
namespace {

constexpr size_t keptModules = 2;
constexpr size_t keptTexts = 3;

/// A table of buffers is text too.
bool isMlirText(const records::StoredStage &stored) {
  return stored.stage().kind() == records::Stage::TEXT &&
         (!stored.has_dump() || stored.dump().form() == records::Dump::MLIR);
}

template <typename List>
bool bringToFront(List &recent, StringRef key) {
  auto found = llvm::find_if(recent, [&](const auto &entry) { return entry.first == key; });
  if (found == recent.end())
    return false;
  recent.splice(recent.begin(), recent, found);
  return true;
}

} // namespace

AsmState &LoadedStage::printedNames() const {
  return names ? *names : names.emplace(module.get(), stagePrintingFlags());
}

const ScannedText &PrintedStage::scanned() const {
  return scan ? *scan : scan.emplace(record.text(), syntax);
}

llvm::Expected<std::string> StageReader::plainText(StringRef key) {
  auto stored = store.get(key);
  if (!stored)
    return stored.takeError();
  if (stored->has_dump())
    return textOfDump(stored->dump(), [&](const records::Dump &dump) {
      const records::StoredStage *earlier = store.find(dump.earlier());
      return earlier ? &earlier->dump() : nullptr;
    });
  if (stored->stage().kind() == records::Stage::TEXT)
    return store.readText(stored->stage().content());
  auto printed = print(key);
  if (!printed)
    return printed.takeError();
  return (*printed)->record.text();
}

std::string StageReader::withWeights(const records::StoredStage &stored, StringRef text) const {
  return LongStrings(stored.has_dump() ? llvm::sys::path::parent_path(stored.dump().file())
                                       : StringRef(store.path()))
      .restore(text);
}

llvm::Expected<std::string> StageReader::wholeText(StringRef key) {
  llvm::Expected<std::string> text = plainText(key);
  return text ? withWeights(*store.find(key), *text) : std::move(text);
}

records::ToolTrace StageReader::traceOf(const records::StoredStage &stored) const {
  records::ToolTrace trace;
  store.read(stored.stage().content(), trace);
  return trace;
}

llvm::Expected<TextModule> StageReader::parse(const records::StoredStage &stored) {
  llvm::Expected<std::string> text = wholeText(stored.stage().key());
  return text ? parseStageText(*text, traceOf(stored)) : text.takeError();
}

llvm::Expected<OwnedModule> StageReader::read(StringRef key) {
  auto stored = store.get(key);
  if (!stored)
    return stored.takeError();
  if (stored->stage().kind() != records::Stage::TEXT)
    return store.readModule(key);
  llvm::Expected<TextModule> parsed = parse(*stored);
  if (!parsed)
    return parsed.takeError();
  return std::move(parsed->module);
}

llvm::Expected<std::shared_ptr<LoadedStage>>
StageReader::loadAnew(const records::StoredStage &stored) {
  if (!isMlirText(stored)) {
    llvm::Expected<OwnedModule> module = store.readModule(stored.stage().key());
    if (!module)
      return module.takeError();
    return std::make_shared<LoadedStage>(std::move(*module));
  }
  llvm::Expected<std::string> text = plainText(stored.stage().key());
  if (!text)
    return text.takeError();
  return std::make_shared<LoadedStage>(
      readStageText(*text, traceOf(stored), [&] { return withWeights(stored, *text); }));
}

llvm::Expected<std::shared_ptr<const LoadedStage>> StageReader::load(StringRef key) {
  auto stored = store.get(key);
  if (!stored)
    return stored.takeError();
  if (bringToFront(modules, stored->stage().content()))
    return modules.front().second;
  if (modules.size() == keptModules)
    modules.pop_back();

  auto loaded = loadAnew(*stored);
  if (!loaded)
    return loaded.takeError();
  return modules.emplace_front(stored->stage().content(), std::move(*loaded)).second;
}

llvm::Expected<records::StageText> StageReader::makeText(const records::StoredStage &stored) {
  std::shared_ptr<const LoadedStage> loaded;
  if (isMlirText(stored) || !stored.has_dump())
    if (llvm::Error error = load(stored.stage().key()).moveInto(loaded))
      return error;
  if (loaded && !isMlirText(stored))
    return printStage(loaded->ids);
  llvm::Expected<std::string> text = plainText(stored.stage().key());
  if (!text)
    return text.takeError();
  return loaded ? indexText(std::move(*text), loaded->ids, loaded->lines)
                : indexLines(std::move(*text));
}

llvm::Expected<std::shared_ptr<const PrintedStage>> StageReader::print(StringRef key) {
  auto stored = store.get(key);
  if (!stored)
    return stored.takeError();
  const std::string &content = stored->stage().content();
  if (bringToFront(texts, content))
    return texts.front().second;
  if (texts.size() == keptTexts)
    texts.pop_back();

  records::StageText text;
  if (!store.read(content, text)) {
    if (llvm::Error error = makeText(*stored).moveInto(text))
      return error;
    if (llvm::Error error = store.write(content, text))
      return error;
  }
  auto printed = std::make_shared<PrintedStage>(std::move(text), syntaxOf(stored->stage().kind()));
  return texts.emplace_front(content, std::move(printed)).second;
}

} // namespace stairwell
