#include "compiler_core/frontends/foreign/DumpLog.h"

#include "compiler_core/frontends/foreign/Namesakes.h"
#include "compiler_core/frontends/foreign/Phases.h"
#include "compiler_core/support/errors/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace stairwell {
namespace {

/// The files of a tree folder in the order of their passes. A name, such as `3_0_cse.mlir`, starts
/// with the count of dumps at each level of nesting.
std::vector<std::string> treeFiles(StringRef folder) {
  std::vector<std::pair<std::vector<unsigned>, std::string>> numbered;
  std::error_code code;
  for (sys::fs::recursive_directory_iterator entry(folder, code, /*follow_symlinks=*/false), end;
       !code && entry != end; entry.increment(code)) {
    StringRef name = sys::path::filename(entry->path());
    std::vector<unsigned> counts;
    for (unsigned count = 0; !name.consumeInteger(10, count) && name.consume_front("_");)
      counts.push_back(count);
    if (!counts.empty() && extensionOf(name) == ".mlir")
      numbered.emplace_back(std::move(counts), entry->path());
  }
  sort(numbered);
  auto paths = make_second_range(numbered);
  return {paths.begin(), paths.end()};
}

void splitAtHeaders(StringRef log, StringRef folder, std::vector<HeadedDump> &dumps) {
  for (std::optional<DumpHeader> header = findDumpHeader(log); header;) {
    log = log.drop_front(header->line.end() - log.begin());
    std::optional<DumpHeader> next = findDumpHeader(log);
    dumps.push_back({std::move(*header),
                     next ? log.take_front(next->line.begin() - log.begin()) : log, folder});
    header = std::move(next);
  }
}

} // namespace

bool DumpLog::recognises(StringRef path) {
  if (sys::fs::is_directory(path))
    return !treeFiles(path).empty();
  auto file = MemoryBuffer::getFile(path);
  if (!file || errorToBool(asText((*file)->getBuffer()).takeError()))
    return false;
  StringRef text = (*file)->getBuffer();
  std::optional<DumpHeader> header = findDumpHeader(text);
  // One dump that was saved as MLIR is better opened as that.
  if (header && extensionOf(path) == ".mlir")
    header = findDumpHeader(text.drop_front(header->line.end() - text.begin()));
  return header.has_value();
}

Expected<DumpLog> DumpLog::open(StringRef path) {
  DumpLog log;
  for (StringRef name : sys::fs::is_directory(path) ? treeFiles(path) : std::vector{path.str()}) {
    auto file = MemoryBuffer::getFile(name);
    if (!file)
      return badInput("{0}: cannot be read: {1}", name, file.getError().message());
    log.buffers.push_back(std::move(*file));
  }
  log.listStages(sys::fs::is_directory(path));
  if (log.allStages.empty())
    return badInput("{0}: it holds no IR under an 'IR Dump' header", path);
  return log;
}

// An "after" dump is the result of its own pass. A "before" dump is the result of the last pass
// that was announced for the same op or for the module, unless an "after" dump has shown that.
void DumpLog::listStages(bool isTree) {
  std::vector<HeadedDump> found;
  for (const auto &buffer : buffers) {
    StringRef own = sys::path::parent_path(buffer->getBufferIdentifier());
    splitAtHeaders(buffer->getBuffer(), isTree ? sys::path::parent_path(own) : "", found);
  }
  inlineAliases = any_of(
      found, [](const HeadedDump &dump) { return !PrintedOp::headOf(dump.text).isModule(); });

  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  DumpedProgram program;
  const DumpHeader *previous = nullptr;
  const DumpHeader *previousOfModule = nullptr;
  StringMap<const DumpHeader *> previousOfOp;
  Dump dump;
  std::string dumpedOp;
  DumpedProgram::Update update{};
  NamesakeChooser chooser(found);
  bool hasNamesakes = false;
  for (auto [position, headed] : enumerate(found)) {
    const auto &[header, text, folder] = headed;
    // Most passes change nothing, and their dumps need not be read again.
    if (previous && text == dump.text && !hasNamesakes && folder == found[position - 1].folder) {
      update.changed = false;
    } else if (std::optional<PrintedOp> op = PrintedOp::parse(text, inlineAliases, saver)) {
      std::vector<DumpedProgram::Place> namesakes = program.namesakesOf(*op);
      hasNamesakes = namesakes.size() > 1;
      const size_t namesake = chooser.choose(position, *op, namesakes);
      dump = {text, op->key() + "#" + std::to_string(namesake), namesake};
      dumpedOp = (op->name + (op->symbol.empty() ? "" : " @") + op->symbol).str();
      if (namesake < namesakes.size() && !namesakes[namesake].within.empty())
        dumpedOp += " in @" + join(namesakes[namesake].within, "::@");
      update = program.update(std::move(*op), namesake);
    } else {
      continue;
    }
    auto [effect, changed] = update;
    std::string scope = dumpedOp;
    dump.adds = changed && effect == DumpedProgram::Effect::Added;

    const DumpHeader *cause = previous;
    if (effect == DumpedProgram::Effect::ReplacedAll) {
      dump.key.clear();
      scope = !header.before ? header.scope : previous ? previous->scope : "";
      previousOfOp.clear();
      previousOfModule = &header;
    } else {
      cause = std::exchange(previousOfOp[dump.key], &header);
      cause = cause ? cause : previousOfModule;
    }
    previous = &header;

    RecordedStage stage{.scope = scope, .changed = changed, .failed = header.failed};
    if (const DumpHeader *own = !header.before           ? &header
                                : cause && cause->before ? cause
                                                         : nullptr) {
      stage.pass = own->pass;
      stage.options = own->options;
    } else if (!changed) {
      continue;
    } else if (cause) {
      stage.pass = "before-" + header.pass;
    }
    allStages.push_back(std::move(stage));
    dumps.push_back(dump);
  }
  if (previous && previous->before)
    lastPassBefore = previous->pass;
  findPhases(allStages);
}

std::string DumpLog::text(size_t stage) const {
  // Back to the last dump of the module, leaving out those that a later one replaces.
  std::vector<const Dump *> needed;
  StringSet<> seen;
  for (const Dump &dump : reverse(ArrayRef(dumps).take_front(stage + 1))) {
    if (seen.insert(dump.key).second || dump.adds)
      needed.push_back(&dump);
    if (dump.key.empty())
      break;
  }
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  DumpedProgram program;
  for (const Dump *dump : reverse(needed))
    program.update(*PrintedOp::parse(dump->text, inlineAliases, saver), dump->namesake);
  return program.text();
}

} // namespace stairwell
