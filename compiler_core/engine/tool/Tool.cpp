#include "compiler_core/engine/tool/Tool.h"

#include "compiler_core/engine/PassCatalog.h"
#include "compiler_core/engine/Steps.h"
#include "compiler_core/engine/tool/ToolPasses.h"
#include "compiler_core/support/Colours.h"
#include "compiler_core/support/Consent.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/errors/Utf8.h"
#include "compiler_core/support/ir/Diagnostics.h"
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <set>

using namespace llvm;

namespace stairwell {

namespace {

constexpr int leastSeconds = 60, secondsPerMegabyte = 2;
constexpr size_t mostMessageBytes = size_t{4} << 20;

StringRef pluginIn(StringRef argument) {
  auto [flag, value] = argument.ltrim('-').split('=');
  return flag.starts_with("load-") ? value : StringRef();
}

Error checkAgreed(const std::string &program) {
  if (isAgreed(program))
    return Error::success();
  records::Diagnostic refusal = makeDiagnostic(
      records::Diagnostic::ERROR,
      "this would run " + program + ", which you have not agreed to; --allow PROGRAM agrees");
  refusal.set_unagreed_program(program);
  return make_error<DiagnosedError>(std::vector{refusal});
}

Error checkArgument(StringRef argument) {
  StringRef flag = argument.ltrim('-').split('=').first;
  if (!argument.starts_with("-") || flag.empty() || flag == "o" ||
      (flag.starts_with("load") && pluginIn(argument).empty()))
    return badInput("a tool takes no argument '{0}' here; write --NAME or --NAME=VALUE, and leave "
                    "its input and output to Stairwell",
                    argument);
  if (StringRef plugin = pluginIn(argument); !plugin.empty())
    return checkAgreed(std::filesystem::absolute(plugin.str()).lexically_normal());
  return Error::success();
}

template <typename Paths>
std::string stampOf(const Paths &paths) {
  std::string all;
  for (const std::string &path : paths) {
    uint64_t size = 0;
    (void)sys::fs::file_size(path, size);
    all += formatv("{0} {1} {2}\n", path, size, modificationTimeOf(path));
  }
  return Store::keyOf(all, records::Tool());
}

/// A tool is often a script or a stub, whose rebuilt code is elsewhere. The loader tells where.
std::set<std::string> filesLoaded(const std::string &traceFolder) {
  std::set<std::string> files;
  std::error_code code;
  for (sys::fs::directory_iterator entry(traceFolder, code), end; !code && entry != end;
       entry.increment(code))
    if (auto trace = MemoryBuffer::getFile(entry->path()))
      for (StringRef line : split((*trace)->getBuffer(), '\n'))
        for (StringRef mark : {"calling init: ", "initialize program: "})
          if (std::string file = findProgram(line.split(mark).second.trim().str()); !file.empty())
            files.insert(std::move(file));
  return files;
}

Expected<records::ToolFacts> describe(std::vector<std::string> words) {
  const ScratchFolder traces;
  if (traces.failure())
    return toError(traces.failure());
  std::string help;
  words.emplace_back("--help-hidden");
  const OutsideProgram program{
      .words = words,
      .environment = {"LD_DEBUG=libs", "LD_DEBUG_OUTPUT=" + traces.path() + "/loaded"},
      .seconds = leastSeconds};
  if (Error error = program
                        .run([&](StringRef text) {
                          if (help.size() < mostMessageBytes)
                            help += text;
                        })
                        .takeError())
    return error;
  help = validUtf8(help);
  records::ToolFacts facts;
  std::set<std::string> files = filesLoaded(traces.path());
  files.insert(words.front());
  facts.mutable_files()->Add(files.begin(), files.end());
  facts.set_stamp(stampOf(files));
  *facts.mutable_catalog() = readPassHelp(help);
  for (records::PassDescription &pass : *facts.mutable_catalog()->mutable_passes())
    pass.set_by_tool(true);
  for (StringRef line : split(help, '\n'))
    if (line.starts_with("  -"))
      facts.add_options(
          line.ltrim(" -")
              .take_until([](char next) { return next == ' ' || next == '=' || next == '['; })
              .str());
  return facts;
}

} // namespace

bool Tool::Run::hasCrashed() const {
  // A script may pass on its program's signal as a status.
  return !end.isSuccess() && !end.ranOutOfTime &&
         (end.signal != 0 || end.status > 128 || StringRef(messages).contains("Stack dump:"));
}

Expected<Tool> Tool::open(records::Tool settings, Store &store, Observer &observer) {
  const std::string program = findProgram(settings.program());
  if (program.empty())
    return badInput("there is no program '{0}'{1}", settings.program(),
                    StringRef(settings.program()).contains('/') ? "" : " along PATH");
  if (Error error = checkAgreed(program))
    return error;
  std::vector<std::string> words{program};
  for (const std::string &argument : settings.arguments()) {
    if (Error error = checkArgument(argument))
      return error;
    if (!pluginIn(argument).empty())
      words.push_back(argument);
  }
  Tool tool;
  tool.settings = std::move(settings);
  tool.settings.set_program(program);
  tool.folder = store.path();
  const std::string key = stampOf(words);
  if (store.read(key, tool.facts) && tool.facts.stamp() == stampOf(tool.facts.files()))
    return tool;
  observer.begin("asking " + tool.name() + " for its passes");
  if (Error error = describe(words).moveInto(tool.facts))
    return error;
  if (Error error = store.write(key, tool.facts))
    return error;
  return tool;
}

StringRef Tool::name() const { return sys::path::filename(settings.program()); }

const records::PassDescription *Tool::find(StringRef pass) const {
  const auto &passes = facts.catalog().passes();
  auto found = std::ranges::find(passes, pass, &records::PassDescription::name);
  return found == passes.end() ? nullptr : &*found;
}

Expected<records::Pipeline> Tool::parsePipeline(StringRef text) const {
  records::Pipeline pipeline = toolSteps(text);
  for (const records::Step &step : pipeline.steps())
    if (!facts.catalog().passes().empty() && !find(stepName(step)))
      return badInput("{0} has no pass named '{1}'", name(), stepName(step));
  return pipeline;
}

std::string Tool::pipelineFlag(StringRef passes) const {
  // Before MLIR 16, which brought this option, a pipeline had no anchor around it.
  const bool isAnchored =
      facts.catalog().passes().empty() || is_contained(facts.options(), "dump-pass-pipeline");
  return ("--pass-pipeline=" +
          (isAnchored ? "builtin.module(" + passes.str() + ")" : passes.str()));
}

Expected<Tool::Run> Tool::run(const Job &job) const {
  if (job.passes.empty())
    return runWith(job, {});
  auto [pass, options] = job.passes.split('{');
  if (!find(pass) || (!options.empty() && !options.consume_back("}")) ||
      splitPipeline(job.passes).size() > 1)
    return runWith(job, {pipelineFlag(job.passes)});
  // As a flag, a pass finds the ops that it runs on, unless they are any with some interface.
  Expected<Run> run = runWith(job, {("--" + pass + (options.empty() ? "" : "=") + options).str()});
  if (run && !run->end.isSuccess() && StringRef(run->messages).contains("to schedule "))
    return runWith(job, {pipelineFlag(("any(" + job.passes + ")").str())});
  return run;
}

std::vector<std::string> Tool::commandOf(const Run &run, StringRef input) const {
  std::vector<std::string> words{settings.program(), input.str()};
  append_range(words, settings.arguments());
  append_range(words, run.passFlags);
  return words;
}

Expected<Tool::Run> Tool::runWith(const Job &job, std::vector<std::string> passFlags) const {
  const std::string stem = hiddenNameIn(folder), output = stem + "-out.mlir";
  Run run{.inputName = stem + ".mlir", .passFlags = std::move(passFlags)};
  run.seconds = job.seconds > 0 ? job.seconds
                : settings.seconds() > 0
                    ? settings.seconds()
                    : leastSeconds + secondsPerMegabyte * (job.input.size() >> 20);
  const scope_exit removeFiles([&, input = run.inputName] {
    for (const std::string &file : {input, output})
      (void)sys::fs::remove(file);
  });
  if (Error error = writeFile(run.inputName, [&](raw_ostream &stream) { stream << job.input; }))
    return error;

  // Symbols for a crash's stack would take longer than many a pass.
  OutsideProgram program{.words = commandOf(run, run.inputName),
                         .environment = {"LLVM_DISABLE_SYMBOLIZATION=1"},
                         .seconds = run.seconds};
  append_range(program.words, job.flags);
  append_values(program.words, "-o", output);
  auto onErrors = [&](StringRef text) {
    if (job.onMessages)
      job.onMessages(text);
    if (run.messages.size() < mostMessageBytes)
      run.messages += text;
  };
  if (Error error = program.run(onErrors).moveInto(run.end))
    return error;
  run.messages = withoutColours(run.messages);
  if (auto written = MemoryBuffer::getFile(output))
    run.output = (*written)->getBuffer();
  else if (run.end.isSuccess())
    return badInput("{0} wrote no IR, so it does not take the flags of mlir-opt", name());
  return run;
}

} // namespace stairwell
