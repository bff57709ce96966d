#include "compiler_core/execution/Linker.h"

#include "compiler_core/import/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace stairwell {
namespace {

Error runLld(std::vector<StringRef> arguments, const std::string &folder) {
  arguments.insert(arguments.begin(), STAIRWELL_LLD);
  std::string log = folder + "/log", problem;
  // A worker's standard streams carry its protocol.
  if (sys::ExecuteAndWait(STAIRWELL_LLD, arguments, std::nullopt, {{StringRef(), log, log}}, 0, 0,
                          &problem) == 0)
    return Error::success();
  auto output = MemoryBuffer::getFile(log);
  return badInput("{0} failed: {1}{2}", STAIRWELL_LLD, problem,
                  output ? (*output)->getBuffer().trim() : "");
}

} // namespace

Linker::~Linker() {
  if (!folder.empty())
    (void)sys::fs::remove_directories(folder);
}

Expected<std::string> Linker::save(Writer object) {
  if (folder.empty()) {
    SmallString<128> created;
    if (std::error_code code = sys::fs::createUniqueDirectory("stairwell-link", created))
      return badInput("cannot make a temporary folder: {0}", code.message());
    folder = created.str();
  }
  std::string path = folder + "/" + std::to_string(saved++) + ".o";
  if (Error error = writeFile(path, object))
    return error;
  return path;
}

Error Linker::add(Writer object) { return save(object).moveInto(inputs.emplace_back()); }

Error Linker::need(StringRef library, Writer emptyObject) {
  Expected<std::string> empty = save(emptyObject);
  if (!empty)
    return empty.takeError();
  inputs.push_back(folder + "/" + library.str());
  return runLld({"-shared", "-soname", library, *empty, "-o", inputs.back()}, folder);
}

Error Linker::link(StringRef path, bool shared) {
  return replaceFile(path, [&](StringRef draft) {
    std::vector<StringRef> arguments{"--mmap-output-file", "-o", draft};
    if (shared)
      llvm::append_values(arguments, "-shared", "--eh-frame-hdr", "-znow");
    else
      arguments.push_back("--relocatable");
    llvm::append_range(arguments, inputs);
    return runLld(arguments, folder);
  });
}

} // namespace stairwell
