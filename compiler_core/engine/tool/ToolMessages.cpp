#include "compiler_core/engine/tool/ToolMessages.h"

#include "compiler_core/support/Consent.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/ShellCommand.h"
#include "compiler_core/support/ir/Diagnostics.h"
#include <cstring>
#include <llvm/Support/Regex.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace stairwell {

namespace fs = std::filesystem;

namespace {

using records::Diagnostic;

constexpr size_t mostDiagnostics = 100, longestMessage = 2000, mostReproducers = 20;

std::string endingOf(const Tool &tool, const Tool::Run &run) {
  if (run.end.ranOutOfTime)
    return formatv("{0} did not end within {1} s; --tool-timeout sets the limit", tool.name(),
                   run.seconds);
  const int signal = run.end.signal != 0    ? run.end.signal
                     : run.end.status > 192 ? 256 - run.end.status
                                            : run.end.status - 128;
  std::string text =
      run.hasCrashed()
          ? formatv("{0} crashed{1}", tool.name(),
                    signal > 0 ? std::string(" (") + strsignal(signal) + ")" : "")
                .str()
          : formatv("{0} failed with exit status {1}", tool.name(), run.end.status).str();
  // Such as an assertion, which comes just before LLVM's plea for a bug report.
  StringRef said = StringRef(run.messages).split("PLEASE submit").first.split("Stack dump:").first;
  said = said.trim().take_back(longestMessage);
  return said.empty() ? text : text + ": " + said.str();
}

void removeOldest(const fs::path &folder) {
  std::error_code code;
  std::vector<fs::path> files;
  for (fs::directory_iterator entry(folder, code), end; !code && entry != end;
       entry.increment(code))
    files.push_back(entry->path());
  std::ranges::sort(files, std::greater(),
                    [](const fs::path &file) { return modificationTimeOf(file.string()); });
  for (const fs::path &file : drop_begin(files, std::min(files.size(), mostReproducers)))
    fs::remove(file, code);
}

} // namespace

std::vector<Diagnostic> diagnosticsOf(const Tool &tool, const Tool::Run &run) {
  static const Regex form("^(.*):([0-9]+):([0-9]+)$");
  std::vector<Diagnostic> all;
  for (StringRef line : split(run.messages, '\n')) {
    for (auto [mark, severity] : {std::pair(": error: ", Diagnostic::ERROR),
                                  {": warning: ", Diagnostic::WARNING},
                                  {": note: ", Diagnostic::NOTE},
                                  {": remark: ", Diagnostic::NOTE}}) {
      auto [place, message] = line.take_front(longestMessage).split(mark);
      if (message.empty() || line.starts_with(" ") || all.size() >= mostDiagnostics ||
          message.starts_with("see current operation") || message.starts_with("Available dialects"))
        continue;
      Diagnostic &diagnostic = all.emplace_back(makeDiagnostic(severity, message));
      if (SmallVector<StringRef, 4> parts; form.match(place, &parts) && json::isUTF8(place)) {
        diagnostic.set_file(parts[1] == run.inputName ? "" : parts[1].str());
        diagnostic.set_line(std::atoi(parts[2].str().c_str()));
        diagnostic.set_column(std::atoi(parts[3].str().c_str()));
      }
      break;
    }
  }
  if (run.end.isSuccess())
    return all;
  auto error = std::ranges::find(all, Diagnostic::ERROR, &Diagnostic::severity);
  if (error != all.end() && !run.hasCrashed() && !run.end.ranOutOfTime) {
    std::rotate(all.begin(), error, all.end());
  } else {
    all.insert(all.begin(), makeDiagnostic(Diagnostic::ERROR, endingOf(tool, run)));
    all.front().set_is_crash(run.hasCrashed() || run.end.ranOutOfTime);
  }
  return all;
}

void addReproducer(Diagnostic &error, const Tool &tool, const Tool::Run &run, StringRef input) {
  const std::string folder = userFolder("XDG_CACHE_HOME", ".cache") + "/reproducers";
  const std::string file =
      folder + "/" + utohexstr(xxh3_64bits(input), /*LowerCase=*/true) + ".mlir";
  FileBatch files(/*spared=*/file);
  files.makeFolder(folder);
  files.add(file, [&](const ByteSink &sink) { sink(input); });
  if (Error unwritten = toError(files.commit()))
    return error.set_message(error.message() + "; " + toString(std::move(unwritten)));
  removeOldest(folder);
  error.set_reproducer(file);
  error.set_command(shellCommand(tool.commandOf(run, file)));
}

} // namespace stairwell
