#include "compiler_core/frontends/foreign/dumps/DumpLog.h"

#include "compiler_core/frontends/foreign/dumps/LlvmDumps.h"
#include "compiler_core/frontends/foreign/dumps/MlirDumps.h"
#include "compiler_core/support/Colours.h"
#include "compiler_core/support/errors/Files.h"
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace stairwell {

namespace {

/// Dumps of functions wait for the next one of the module, but no more than this many bytes.
constexpr size_t longestWait = size_t{64} << 20;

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

std::vector<std::string> logsOf(StringRef path) {
  if (!sys::fs::is_directory(path))
    return {path.str()};
  const std::string recorded = (path + "/" + recordedLogName).str();
  return sys::fs::exists(recorded) ? std::vector{recorded} : treeFiles(path);
}

class Lister {
public:
  explicit Lister(DumpSink sink) : sink(sink) {}

  void add(std::vector<HeadedDump> dumps) {
    mlir.lookAhead(dumps);
    for (HeadedDump &dump : dumps) {
      if (dump.header.isLlvm || PrintedOp::headOf(dump.text).isModule() ||
          waitingBytes > longestWait)
        listWaiting();
      waitingBytes += dump.text.size();
      if (dump.header.isLlvm)
        llvm.list(dump, stages);
      else
        waiting.push_back(std::move(dump));
    }
  }

  void listWaiting() {
    mlir.list(waiting, stages);
    waiting.clear();
    waitingBytes = 0;
  }

  /// False once no more is wanted.
  bool deliver() {
    hasListed |= !stages.empty();
    const bool wantsMore = stages.empty() || sink(stages);
    stages.clear();
    return wantsMore;
  }

  MlirDumps mlir;
  bool hasListed = false;

private:
  DumpSink sink;
  LlvmDumps llvm;
  std::vector<HeadedDump> waiting;
  size_t waitingBytes = 0;
  std::vector<records::StoredStage> stages;
};

Expected<std::string> read(const records::Dump &dump) {
  auto bytes = MemoryBuffer::getFileSlice(dump.file(), dump.size(), dump.offset(),
                                          /*IsVolatile=*/true);
  if (!bytes || xxh3_64bits((*bytes)->getBuffer()) != dump.hash())
    return badInput("{0} has changed since it was opened", dump.file());
  return withoutColours((*bytes)->getBuffer());
}

} // namespace

bool isDumpLog(StringRef path) {
  if (sys::fs::is_directory(path))
    return !logsOf(path).empty();
  auto file = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file || errorToBool(asText((*file)->getBuffer()).takeError()))
    return false;
  StringRef text = (*file)->getBuffer();
  std::optional<DumpHeader> header = findDumpHeader(text);
  // One dump that was saved as MLIR is better opened as that.
  if (header && extensionOf(path) == ".mlir")
    header = findDumpHeader(text.drop_front(header->line.end() - text.begin()));
  return header.has_value();
}

Expected<DumpsListed> listDumpLog(StringRef path, DumpSink sink) {
  Lister lister(sink);
  const std::vector<std::string> logs = logsOf(path);
  const bool isTree = sys::fs::is_directory(path) &&
                      (logs.empty() || sys::path::filename(logs.front()) != recordedLogName);
  std::vector<HeadedDump> dumps;
  size_t bytes = 0;
  for (const std::string &log : logs) {
    for (LogFile file(log); !file.isAtEnd();) {
      Expected<std::vector<HeadedDump>> piece = file.next();
      if (!piece)
        return piece.takeError();
      for (HeadedDump &dump : *piece) {
        dump.folder = isTree ? sys::path::parent_path(sys::path::parent_path(log)) : "";
        bytes += dumps.emplace_back(std::move(dump)).text.size();
      }
      if (isTree && bytes < longestWait)
        continue;
      bytes = 0;
      lister.add(std::exchange(dumps, {}));
      if (file.isWaiting() || !lister.hasListed)
        lister.listWaiting();
      if (!lister.deliver())
        return DumpsListed();
    }
  }
  lister.add(std::move(dumps));
  lister.listWaiting();
  if (!lister.deliver())
    return DumpsListed();
  if (!lister.hasListed)
    return badInput("{0}: it holds no IR under an 'IR Dump' header", path);
  return DumpsListed{lister.mlir.unfinishedPass()};
}

Expected<std::string>
textOfDump(const records::Dump &dump,
           function_ref<const records::Dump *(const records::Dump &)> earlier) {
  if (dump.form() == records::Dump::ALONE) {
    Expected<std::string> text = read(dump);
    return text ? StringRef(*text).ltrim("\r\n").str() : std::move(text);
  }
  // Back to the last dump of the module, leaving out those that a later one replaces.
  std::vector<const records::Dump *> needed;
  StringSet<> seen;
  for (const records::Dump *each = &dump; each; each = earlier(*each)) {
    if (each->form() != dump.form())
      continue;
    if (seen.insert(each->key()).second || each->adds())
      needed.push_back(each);
    if (each->key().empty())
      break;
  }
  DumpedProgram program;
  std::vector<std::string> texts;
  for (const records::Dump *each : reverse(needed)) {
    Expected<std::string> text = read(*each);
    if (!text)
      return text;
    if (dump.form() == records::Dump::LLVM)
      texts.push_back(std::move(*text));
    else if (std::optional<PrintedOp> op = PrintedOp::parse(*text, each->inlines_aliases()))
      program.update(std::move(*op), each->namesake());
  }
  return dump.form() == records::Dump::LLVM ? assembleLlvm(texts) : program.text();
}

} // namespace stairwell
