#include "compiler_core/engine/PassCatalog.h"

#include "compiler_core/stages/text/ScannedText.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>
#include <sys/mman.h>
#include <unistd.h>

using namespace mlir;

namespace stairwell {
namespace {

/// What mlir-tblgen's -gen-pass-doc makes of every Pass.td.
constexpr unsigned char ownPassPages[] = {
#pragma clang diagnostic ignored "-Wc23-extensions"
#embed "PassPages.md"
};

/// MLIR offers its registry in no other way than by printing it to standard output.
std::string registeredPassesHelp() {
  llvm::outs().flush();
  int capture = memfd_create("passes", 0);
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

} // namespace

records::PassCatalog makePassCatalog() {
  records::PassCatalog catalog;
  records::PassDescription *pass = nullptr;
  size_t passIndent = StringRef::npos;
  std::map<std::string, EnumValues> upstreamEnums;
  std::string help = registeredPassesHelp();
  for (StringRef line : splitLines(help)) {
    size_t indent = line.find_first_not_of(' ');
    auto [head, tail] = line.ltrim().split(" - ");
    StringRef name = head.trim();
    if (name.consume_front("--")) {
      if (indent <= passIndent) {
        passIndent = indent;
        pass = catalog.add_passes();
        pass->set_name(name.str());
        pass->set_summary(tail.trim().str());
        pass->set_description(descriptionOf(name).str());
      } else {
        records::PassOption &option = *pass->add_options();
        option.set_name(name.split('=').first.str());
        option.set_description(tail.trim().str());
        if (name.ends_with("=<value>") && pass->description().empty())
          upstreamEnums[pass->name()].try_emplace(option.name());
      }
    } else if (pass && !pass->options().empty() && name.consume_front("=")) {
      records::PassOption &option = *pass->mutable_options()->rbegin();
      *option.mutable_description() += ("\n" + name + ": " + tail.trim()).str();
      if (pass->description().empty())
        upstreamEnums[pass->name()][option.name()] = name;
    }
  }
  for (records::PassDescription &described : *catalog.mutable_passes())
    fillDefaults(described, upstreamEnums[described.name()]);
  llvm::sort(*catalog.mutable_passes(),
             [](const auto &first, const auto &second) { return first.name() < second.name(); });
  return catalog;
}

} // namespace stairwell
