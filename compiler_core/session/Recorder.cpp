#include "compiler_core/session/Recorder.h"

#include "compiler_core/frontends/foreign/dumps/DumpHeader.h"
#include "compiler_core/frontends/foreign/dumps/DumpLog.h"
#include "compiler_core/frontends/foreign/dumps/LogWriter.h"
#include "compiler_core/support/Colours.h"
#include "compiler_core/support/Consent.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/OutsideProgram.h"
#include <chrono>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <map>

using namespace llvm;

namespace stairwell {

namespace fs = std::filesystem;

namespace {

constexpr size_t longestTail = 1500;

/// Scripts get none, since their own arguments are not a compiler's. They have the environment.
std::vector<std::string> flagsFor(const std::vector<std::string> &command) {
  StringRef name = sys::path::filename(command.front());
  if (any_of(command,
             [](StringRef word) { return word.starts_with("-") && word.contains("print-ir-"); }) ||
      Regex(R"(^(python[0-9.]*|pytest|uv|env|make|ninja|(ba|z|da)?sh)$|\.(py|sh)$)").match(name))
    return {};
  if (Regex("^(clang|flang)").match(name))
    return {"-mllvm", "-print-changed"};
  if (Regex("^(opt|llc)(-[0-9]+)?$").match(name))
    return {"-print-changed"};
  return {"--mlir-print-ir-after-all", "--mlir-disable-threading"};
}

std::vector<std::string> environmentFor(const std::string &scratch) {
  const char *given = std::getenv("XLA_FLAGS");
  return {"MLIR_ENABLE_DUMP=1", "TRITON_ALWAYS_COMPILE=1", "JAX_ENABLE_COMPILATION_CACHE=false",
          "JAX_DUMP_IR_TO=" + scratch,
          formatv("XLA_FLAGS={0} --xla_dump_to='{1}' --xla_dump_emitter_re=mlir-fusion",
                  given ? given : "", scratch)};
}

/// JAX writes a file for each function that it lowers, and XLA a log for each kernel.
class DumpedFiles {
public:
  explicit DumpedFiles(std::string folder) : folder(std::move(folder)) {}

  /// Those that have not been written to for some time.
  void moveInto(LogWriter &log, std::chrono::seconds stillFor) {
    std::multimap<fs::file_time_type, fs::path> files;
    std::error_code code;
    for (fs::directory_iterator entry(folder, code), end; !code && entry != end;
         entry.increment(code))
      if (const std::string name = entry->path().filename();
          name.starts_with("jax_ir") || name.ends_with("mlir-passes.log"))
        if (auto time = entry->last_write_time(code);
            time + stillFor <= fs::file_time_type::clock::now() || stillFor.count() == 0)
          files.emplace(time, entry->path());
    for (const fs::path &path : make_second_range(files))
      if (auto file = MemoryBuffer::getFile(path.string(), false, false, /*IsVolatile=*/true))
        append(path, (*file)->getBuffer(), log);
  }

private:
  void append(const fs::path &path, StringRef text, LogWriter &log) {
    const size_t done = std::exchange(copied[path], text.size());
    if (done >= text.size())
      return;
    // A kernel's first dump is no result of the pass before it in the log.
    if (std::optional<DumpHeader> first = findDumpHeader(text); done == 0) {
      StringRef start = first ? text.drop_front(first->line.end() - text.begin()) : text;
      std::optional<DumpHeader> second = findDumpHeader(start);
      log.write(formatv("\n// -----// IR Dump After {0} ({0}) //----- //\n",
                        first ? "xla-emit-kernel" : "jax-lower")
                    .str());
      log.write(second ? start.take_front(second->line.begin() - start.begin()) : start);
      text = first ? text.drop_front(first->line.begin() - text.begin()) : "";
    }
    log.write(text.substr(done));
  }

  std::string folder;
  std::map<fs::path, size_t> copied;
};

std::string failureOf(StringRef name, OutsideProgram::End end, StringRef tail) {
  if (end.isSuccess())
    return "";
  const std::string how =
      end.signal ? strsignal(end.signal) : "exit status " + std::to_string(end.status);
  return formatv("{0} ended with {1}; the last that it printed:\n{2}", name, how, tail);
}

} // namespace

Expected<Recorded> record(std::vector<std::string> command, const std::string &folder,
                          bool hasFlags, Observer &observer) {
  const std::string name = command.front();
  if (name.ends_with(".py"))
    command.insert(command.begin(), "python3");
  OutsideProgram program{.words = command, .sharesStreams = true};
  program.words.front() = findProgram(command.front());
  if (program.words.front().empty())
    return badInput("there is no program '{0}'", command.front());
  const std::vector<std::string> flags = hasFlags ? std::vector<std::string>() : flagsFor(command);
  program.words.insert(program.words.begin() + 1, flags.begin(), flags.end());

  std::error_code code;
  const bool isNew = !fs::exists(folder, code);
  if (!isNew && (!fs::is_directory(folder, code) || !fs::is_empty(folder, code)))
    return badInput("{0} is not an empty folder; choose another", folder);
  const ScratchFolder scratch;
  if (scratch.failure())
    return toError(scratch.failure());
  if (fs::create_directories(folder, code); code)
    return toError(WriteFailure{folder, code.message()});
  const std::string path = (fs::absolute(folder) / recordedLogName.str()).string();
  Expected<LogWriter> log = LogWriter::create(path);
  if (!log)
    return log.takeError();

  observer.begin("running " + name);
  program.environment = environmentFor(scratch.path());
  DumpedFiles files(scratch.path());
  std::string tail;
  Expected<OutsideProgram::End> end = program.run([&](StringRef text) {
    log->write(text);
    tail = StringRef(tail.append(text.take_back(longestTail))).take_back(longestTail).str();
    if (text.empty())
      files.moveInto(*log, std::chrono::seconds(2));
  });
  files.moveInto(*log, {});
  if (Error error = joinErrors(end.takeError(), log->close()))
    return error;

  observer.begin("counting the stages");
  Recorded recorded{.failure = failureOf(name, *end, StringRef(withoutColours(tail)).trim())};
  consumeError(listDumpLog(folder, [&](ArrayRef<records::StoredStage> stages) {
                 recorded.stages += std::ssize(stages);
                 return true;
               }).takeError());
  if (recorded.stages > 0)
    return recorded;
  fs::remove(path, code);
  if (isNew)
    fs::remove(folder, code);
  if (!recorded.failure.empty())
    return createStringError(recorded.failure);
  return badInput("{0} dumped no passes. If it has flags of its own for that, give them, and "
                  "--as-is before the --",
                  name);
}

} // namespace stairwell
