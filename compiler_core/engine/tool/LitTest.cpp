#include "compiler_core/engine/tool/LitTest.h"

#include "compiler_core/engine/tool/ToolPasses.h"
#include "compiler_core/frontends/mlir/RunLine.h"
#include "compiler_core/support/errors/Files.h"
#include "compiler_core/support/ir/Diagnostics.h"
#include <llvm/FileCheck/FileCheck.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace stairwell {

namespace {

/// Those of MLIR's own options that change neither where the output goes nor what else is done.
bool isHarmless(StringRef flag) {
  return flag.starts_with("mlir-elide-") || flag.starts_with("load-") ||
         is_contained({"allow-unregistered-dialect", "mlir-print-op-generic",
                       "mlir-print-local-scope", "no-implicit-module"},
                      flag);
}

std::string substituted(StringRef word, StringRef path) {
  const std::string folder = std::filesystem::absolute(path.str()).parent_path();
  std::string result = word.str();
  for (auto [mark, value] :
       {std::pair<StringRef, StringRef>("%S", folder), {"%p", folder}, {"%s", path}})
    result = join(to_vector(split(result, mark)), value);
  return result;
}

FileCheckRequest requestOf(ArrayRef<std::string> flags) {
  FileCheckRequest request;
  request.AllowUnusedPrefixes = true;
  for (auto [index, word] : enumerate(flags)) {
    auto [flag, value] = StringRef(word).ltrim('-').split('=');
    if (value.empty() && index + 1 < flags.size())
      value = flags[index + 1];
    if (flag == "check-prefix" || flag == "check-prefixes")
      append_range(request.CheckPrefixes, split(value, ','));
    else if (flag == "implicit-check-not")
      request.ImplicitCheckNot.push_back(value);
    else if (StringRef(word).starts_with("-D"))
      request.GlobalDefines.push_back(StringRef(word).drop_front(2));
    request.MatchFullLines |= flag == "match-full-lines";
    request.NoCanonicalizeWhiteSpace |= flag == "strict-whitespace";
    request.EnableVarScope |= flag == "enable-var-scope";
    request.IgnoreCase |= flag == "ignore-case";
  }
  return request;
}

} // namespace

LitTest::LitTest(const MlirFile &file, StringRef path, const Tool &tool) : path(path) {
  bool printsOtherwise = false;
  for (const std::vector<std::string> &command : commandsOf(file.runLine())) {
    if (StringRef(command.front()).ends_with("FileCheck") && !printsOtherwise)
      checkFlags = command;
    if (toolOf(command) != toolOfRunLine(file.runLine()))
      break;
    for (auto [index, word] : enumerate(command)) {
      printsOtherwise |= word == "2>&1";
      if (!StringRef(word).starts_with("-") || StringRef(word).contains("%t"))
        continue;
      const std::string whole = substituted(word, path);
      auto [flag, value] = StringRef(whole).ltrim('-').split('=');
      printsOtherwise |= flag == "mlir-print-debuginfo" || flag == "emit-bytecode";
      if (flag == "pass-pipeline" || flag == "p")
        passes.MergeFrom(toolSteps(value.empty() && index + 1 < command.size()
                                       ? substituted(command[index + 1], path)
                                       : value.str()));
      else if (tool.find(flag) || !(isToolOption(flag) || is_contained(tool.facts.options(), flag)))
        passes.MergeFrom(toolSteps(value.empty() ? flag.str() : (flag + "{" + value + "}").str()));
      else if (!isToolOption(flag) || isHarmless(flag))
        arguments.push_back(whole);
    }
  }
}

Error LitTest::check(const MlirPart &part, const records::Stage &output,
                     StageReader &reader) const {
  if (!checkFlags)
    return Error::success();
  const FileCheckRequest request = requestOf(*checkFlags);
  const std::string checks = part.contentsInPlace();
  if (none_of(request.CheckPrefixes.empty() ? std::vector<StringRef>{"CHECK"}
                                            : request.CheckPrefixes,
              [&](StringRef prefix) {
                return Regex("//.*" + Regex::escape(prefix) + "(-[A-Z0-9-]+)?(\\{.*\\})?:",
                             Regex::Newline)
                    .match(checks);
              }))
    return Error::success();
  Expected<std::string> text = reader.wholeText(output.key());
  if (!text)
    return text.takeError();

  std::vector<SMDiagnostic> messages;
  SourceMgr sources;
  sources.setDiagHandler(
      [](const SMDiagnostic &message, void *all) {
        static_cast<std::vector<SMDiagnostic> *>(all)->push_back(message);
      },
      &messages);
  FileCheck checker(request);
  SmallString<0> wanted, got;
  auto add = [&](StringRef contents, StringRef name, SmallString<0> &storage) {
    StringRef canonical = checker.CanonicalizeFile(*MemoryBuffer::getMemBuffer(contents), storage);
    sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(canonical, name), SMLoc());
    return canonical;
  };
  if (checker.ValidateCheckPrefixes() &&
      !checker.readCheckFile(sources, add(checks, "checks", wanted)) &&
      checker.checkInput(sources, add(*text, "output", got)))
    return Error::success();
  if (messages.empty())
    return badInput("{0}: FileCheck cannot use the RUN line's prefixes", path);

  const SMDiagnostic &first = messages.front();
  records::Diagnostic failure =
      makeDiagnostic(records::Diagnostic::ERROR,
                     first.getMessage() + ": " + first.getLineContents().ltrim("/ \t"));
  failure.set_file(path);
  failure.set_line(first.getFilename() == "checks" ? first.getLineNo() : 0);
  failure.set_column(1);
  failure.set_stage(output.key());
  // The last of its notes is the likeliest match, or else where the search began.
  const SMDiagnostic *place = nullptr;
  for (const SMDiagnostic &note : drop_begin(messages)) {
    if (note.getKind() == SourceMgr::DK_Error)
      break;
    if (note.getFilename() == "output" && !note.getMessage().starts_with("with ") &&
        !note.getMessage().starts_with("previous") &&
        !note.getMessage().starts_with("non-matching"))
      place = &note;
  }
  std::vector<records::Diagnostic> all{failure};
  if (auto printed = expectedToOptional(reader.print(output.key()));
      place && printed && (*printed)->record.line_ops_size() > 0) {
    const auto &ops = (*printed)->record.line_ops();
    all.front().set_op(std::max(ops[std::min(place->getLineNo(), ops.size()) - 1], 0));
    all.push_back(makeDiagnostic(records::Diagnostic::NOTE,
                                 formatv("{0}, line {1} of the output: {2}", place->getMessage(),
                                         place->getLineNo(),
                                         place->getLineContents().trim().take_front(200))));
  }
  return make_error<DiagnosedError>(std::move(all));
}

} // namespace stairwell
