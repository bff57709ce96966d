#include "compiler_core/engine/PassCatalog.h"

#include "compiler_core/stages/text/ScannedText.h"
#include "compiler_core/support/System.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>
#include <unistd.h>

using namespace mlir;

namespace stairwell {
namespace {

/// What mlir-tblgen's -gen-pass-doc makes of every Pass.td.
constexpr unsigned char ownPassPages[] = {
#embed "PassPages.md"
};

/// MLIR offers its registry in no other way than by printing it to standard output.
std::string registeredPassesHelp() {
  llvm::outs().flush();
  int capture = os::openAnonymousFile();
  int original = dup(STDOUT_FILENO);
  dup2(capture, STDOUT_FILENO);
  printRegisteredPasses();
  llvm::outs().flush();
  dup2(original, STDOUT_FILENO);
  auto help = llvm::MemoryBuffer::getOpenFile(capture, "passes", /*FileSize=*/-1);
  std::string text = help ? (*help)->getBuffer().str() : "";
  close(original);
  close(capture);
  return text;
}

/// A page has a heading, a line with the summary, the description, and perhaps a table of options.
StringRef descriptionOf(StringRef pass) {
  StringRef pages(reinterpret_cast<const char *>(ownPassPages), sizeof(ownPassPages));
  StringRef page = pages.split(("### `-" + pass + "`\n").str()).second.split("\n### ").first;
  return page.split("_\n").second.split("#### Options").first.split("<!--").first.trim();
}

/// For each option that is an enum, one of its values; empty if the help lists none.
using EnumValues = std::map<std::string, std::string>;

/// Reads the defaults off the printed pass. MLIR crashes on printing an enum whose default has no
/// name, as some of its own passes have, so those in `enums` are set first and get no default.
void fillDefaults(records::PassDescription &pass, const EnumValues &enums) {
  std::string settings;
  for (const auto &[name, value] : enums) {
    if (value.empty())
      return;
    settings += (settings.empty() ? "" : " ") + name + "=" + value;
  }
  const PassInfo *info = PassInfo::lookup(pass.name());
  OpPassManager passes(OpPassManager::Nesting::Implicit);
  if (!info || pass.options().empty() ||
      failed(info->addToPipeline(passes, settings, [](const Twine &) { return failure(); })))
    return;
  std::string printed;
  llvm::raw_string_ostream stream(printed);
  passes.printAsTextualPipeline(stream);
  for (StringRef setting : llvm::split(StringRef(printed).split('{').second.rsplit('}').first, ' '))
    for (records::PassOption &option : *pass.mutable_options())
      if (setting.split('=').first == option.name() && !enums.contains(option.name()))
        option.set_default_value(setting.split('=').second.str());
}

/// Passes are indented below their heading, their options more, and the values of those less.
records::PassCatalog readHelp(StringRef help, std::map<std::string, EnumValues> &enums) {
  records::PassCatalog catalog;
  records::PassDescription *pass = nullptr;
  size_t passIndent = StringRef::npos;
  std::optional<bool> arePipelines;
  for (StringRef line : splitLines(help)) {
    size_t indent = line.find_first_not_of(' ');
    auto [head, tail] = line.ltrim().split(" - ");
    StringRef name = head.trim();
    if (name == "Passes:" || name == "Pass Pipelines:") {
      arePipelines = name != "Passes:";
    } else if (arePipelines && name.consume_front("--")) {
      if (passIndent != StringRef::npos && indent < passIndent) {
        arePipelines.reset();
      } else if (indent <= passIndent) {
        passIndent = indent;
        pass = catalog.add_passes();
        pass->set_name(name.str());
        pass->set_summary(tail.trim().str());
        pass->set_is_pipeline(*arePipelines);
      } else {
        records::PassOption &option = *pass->add_options();
        option.set_name(name.split('=').first.str());
        option.set_description(tail.trim().str());
        if (name.ends_with("=<value>"))
          enums[pass->name()].try_emplace(option.name());
      }
    } else if (arePipelines && pass && !pass->options().empty() && name.consume_front("=")) {
      records::PassOption &option = *pass->mutable_options()->rbegin();
      *option.mutable_description() += ("\n" + name + ": " + tail.trim()).str();
      enums[pass->name()][option.name()] = name;
    }
  }
  llvm::sort(*catalog.mutable_passes(),
             [](const auto &first, const auto &second) { return first.name() < second.name(); });
  return catalog;
}

} // namespace

records::PassCatalog readPassHelp(StringRef help) {
  std::map<std::string, EnumValues> unused;
  return readHelp(help, unused);
}

records::PassCatalog makePassCatalog() {
  std::map<std::string, EnumValues> enums;
  records::PassCatalog catalog = readHelp(registeredPassesHelp(), enums);
  for (records::PassDescription &pass : *catalog.mutable_passes()) {
    pass.set_description(descriptionOf(pass.name()).str());
    fillDefaults(pass, pass.description().empty() ? enums[pass.name()] : EnumValues());
  }
  return catalog;
}

} // namespace stairwell
