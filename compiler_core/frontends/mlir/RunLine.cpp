#include "compiler_core/frontends/mlir/RunLine.h"

#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace stairwell {

std::string firstRunLine(StringRef text) {
  std::string command;
  for (StringRef line : split(text, '\n')) {
    line = line.trim();
    if (!line.starts_with("//") || !(line = line.ltrim("/ \t")).consume_front("RUN:"))
      continue;
    bool continues = line.consume_back("\\");
    command += line.str() + " ";
    if (!continues)
      break;
  }
  return command;
}

bool isToolOption(StringRef flag) {
  static const Regex options(
      "^(o|h|help.*|debug.*|mlir-.*|verify-.*|(output-)?split-.*|allow-unregistered-dialect|"
      "emit-bytecode.*|elide-resource-data-from-bytecode|load-.*-plugin|no-implicit-module|"
      "irdl-file|dump-pass-pipeline|run-reproducer|show-dialects|list-passes|log-.*|"
      "profile-actions-to|remarks?-.*|disable-.*|stats|color)?$");
  return options.match(flag);
}

std::vector<std::vector<std::string>> commandsOf(StringRef runLine) {
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  SmallVector<const char *> words;
  cl::TokenizeGNUCommandLine(runLine, saver, words);
  std::vector<std::vector<std::string>> commands;
  bool isNew = true;
  for (StringRef word : words) {
    if (is_contained({"|", "&&", ";"}, word))
      isNew = true;
    else
      (std::exchange(isNew, false) ? commands.emplace_back() : commands.back())
          .push_back(word.str());
  }
  return commands;
}

StringRef toolOf(ArrayRef<std::string> command) {
  static const Regex name("opt(-[0-9]+)?$");
  for (StringRef word : command)
    if (!word.starts_with("-") && name.match(word))
      return word.ltrim('%');
  return {};
}

std::string toolOfRunLine(StringRef runLine) {
  const std::vector<std::vector<std::string>> commands = commandsOf(runLine);
  StringRef tool = commands.empty() ? StringRef() : toolOf(commands.front());
  return tool.ends_with("stairwell-opt") ? "" : tool.str();
}

std::string pipelineOfCommand(StringRef command) {
  std::vector<std::string> words;
  bool isOptTool = false;
  for (const std::vector<std::string> &each : commandsOf(command)) {
    if (!words.empty() && toolOf(each).empty())
      break;
    isOptTool |= !toolOf(each).empty();
    append_range(words, each);
  }
  SmallVector<std::string> passes;
  for (size_t index = 0; index < words.size(); ++index) {
    StringRef word = words[index];
    StringRef following = index + 1 < words.size() ? StringRef(words[index + 1]) : "";
    auto [flag, value] = word.ltrim('-').split('=');
    if (!word.starts_with("-"))
      continue;
    if (flag == "pass-pipeline" || flag == "p") {
      StringRef pipeline = (value.empty() ? following : value).trim();
      if (pipeline.consume_front("builtin.module(") || pipeline.consume_front("any("))
        pipeline.consume_back(")");
      if (!pipeline.trim().empty())
        passes.push_back(pipeline.trim().str());
    } else if (mlir::PassInfo::lookup(flag) || mlir::PassPipelineInfo::lookup(flag) ||
               (isOptTool && !isToolOption(flag))) {
      passes.push_back(value.empty() ? flag.str() : (flag + "{" + value + "}").str());
    }
  }
  return join(passes, ",");
}

} // namespace stairwell
