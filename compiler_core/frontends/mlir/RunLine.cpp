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

/// The flags that every `opt` tool has from MLIR and LLVM.
static bool isToolOption(StringRef flag) {
  static const Regex options(
      "^(o|h|help.*|debug.*|mlir-.*|verify-.*|(output-)?split-.*|allow-unregistered-dialect|"
      "emit-bytecode.*|elide-resource-data-from-bytecode|load-.*-plugin|no-implicit-module|"
      "irdl-file|dump-pass-pipeline|run-reproducer|show-dialects|list-passes|log-.*|"
      "profile-actions-to|remarks?-.*|disable-.*|stats|color)?$");
  return options.match(flag);
}

std::string pipelineOfCommand(StringRef command) {
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  SmallVector<const char *> words;
  cl::TokenizeGNUCommandLine(command, saver, words);

  SmallVector<std::string> passes;
  bool isOptTool = false;
  for (size_t index = 0; index < words.size(); ++index) {
    StringRef word = words[index];
    StringRef following = index + 1 < words.size() ? words[index + 1] : "";
    if (word == "|" && !following.ends_with("opt"))
      break;
    auto [flag, value] = word.ltrim('-').split('=');
    if (!word.starts_with("-")) {
      isOptTool |= word.ends_with("opt");
      continue;
    }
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
