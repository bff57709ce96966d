#include "compiler_core/stages/StageReader.h"

#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/frontends/mlir/MlirFile.h"
#include "compiler_core/records/StageSyntax.h"
#include "compiler_core/stages/text/StagePrinter.h"

using namespace mlir;

namespace stairwell {
namespace {

constexpr size_t keptModules = 2;
constexpr size_t keptTexts = 3;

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

llvm::Expected<const Recording &> StageReader::openRecording(StringRef path) {
  if (!recording || recordingPath != path) {
    if (llvm::Error error = frontEndFor(path).openRecording(path).moveInto(recording))
      return error;
    recordingPath = path;
  }
  return *recording;
}

llvm::Expected<std::string> StageReader::plainText(StringRef key) {
  auto stored = store.get(key);
  if (!stored)
    return stored.takeError();
  if (stored->recording().empty()) {
    auto printed = print(key);
    if (!printed)
      return printed.takeError();
    return (*printed)->record.text();
  }
  auto dumps = openRecording(stored->recording());
  if (!dumps)
    return dumps.takeError();
  if (std::cmp_greater_equal(stored->stage().index(), dumps->stages().size()))
    return llvm::createStringError(stored->recording() + " has changed since it was opened");
  return dumps->text(stored->stage().index());
}

llvm::Expected<OwnedModule> StageReader::read(StringRef key) {
  auto stored = store.get(key);
  if (!stored)
    return stored.takeError();
  if (stored->stage().kind() != records::Stage::TEXT)
    return store.readModule(key);
  llvm::Expected<std::string> text = plainText(key);
  return text ? parseText(*text) : text.takeError();
}

llvm::Expected<std::shared_ptr<const LoadedStage>> StageReader::load(StringRef key) {
  auto stored = store.get(key);
  if (!stored)
    return stored.takeError();
  if (bringToFront(modules, stored->stage().content()))
    return modules.front().second;
  if (modules.size() == keptModules)
    modules.pop_back();

  llvm::Expected<OwnedModule> module = read(key);
  if (!module)
    return module.takeError();
  return modules
      .emplace_front(stored->stage().content(), std::make_shared<LoadedStage>(std::move(*module)))
      .second;
}

llvm::Expected<records::StageText> StageReader::makeText(const records::StoredStage &stored) {
  auto loaded = load(stored.stage().key());
  if (stored.recording().empty()) {
    if (!loaded)
      return loaded.takeError();
    return printStage((*loaded)->ids);
  }
  // A dump is shown as it was printed, whether it parses or not.
  auto parsed = llvm::expectedToOptional(std::move(loaded));
  llvm::Expected<std::string> text = plainText(stored.stage().key());
  if (!text)
    return text.takeError();
  bool hasOwnLocations = StringRef(*text).contains(" loc(");
  return parsed && !hasOwnLocations ? indexParsedText(std::move(*text), (*parsed)->ids)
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
