#include "compiler_core/backend/exports/Linker.h"

#include "compiler_core/backend/llvm/Toolchain.h"
#include "compiler_core/support/System.h"
#include "compiler_core/support/errors/Files.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace stairwell {

// It runs inside the folder, since it takes each % in its output's path for a random letter.
Error Linker::runLld(std::vector<std::string> arguments) const {
  const std::string program = linkerPath();
  std::vector<const char *> words{program.c_str()};
  for (const std::string &argument : arguments)
    words.push_back(argument.c_str());
  words.push_back(nullptr);
  pid_t lld = vfork();
  if (lld == 0) {
    os::signalWhenParentEnds(SIGKILL);
    // A worker's standard streams carry its protocol.
    if (chdir(folder.path().c_str()) == 0 && dup2(creat("log", S_IRWXU), STDOUT_FILENO) >= 0 &&
        dup2(STDOUT_FILENO, STDERR_FILENO) >= 0)
      execv(program.c_str(), const_cast<char **>(words.data()));
    _exit(EXIT_FAILURE);
  }
  if (int status = 0;
      lld > 0 && sys::RetryAfterSignal(-1, waitpid, lld, &status, 0) == lld && status == 0)
    return Error::success();
  auto log = MemoryBuffer::getFile(pathOf("log"));
  StringRef complaint = log ? (*log)->getBuffer().trim() : "";
  return badInput("{0} failed in {1}: {2}", program, folder.path(),
                  complaint.empty() ? "it did not start, or was killed" : complaint);
}

Expected<std::string> Linker::save(Writer object) {
  if (folder.failure())
    return toError(folder.failure());
  std::string name = std::to_string(saved++) + ".o";
  if (Error error = writeFile(pathOf(name), object))
    return error;
  return name;
}

Error Linker::add(Writer object) { return save(object).moveInto(inputs.emplace_back()); }

Error Linker::need(StringRef library, Writer emptyObject) {
  Expected<std::string> empty = save(emptyObject);
  if (!empty)
    return empty.takeError();
  inputs.push_back(library.str());
  return runLld({"-shared", "-soname", inputs.back(), *empty, "-o", inputs.back()});
}

Expected<std::string> Linker::link(bool shared) {
  // lld maps its output, and so would crash on a full disk.
  uint64_t bytes = 0;
  std::error_code unknown;
  for (const std::string &input : inputs)
    bytes += std::filesystem::file_size(pathOf(input), unknown);
  if (std::filesystem::space(folder.path(), unknown).available < bytes)
    return toError({{folder.path(), sys::StrError(ENOSPC)}});

  // Not --mmap-output-file, with which LLVM 22 builds the whole output in memory.
  std::vector<std::string> arguments{"-o", "linked"};
  if (shared)
    llvm::append_values(arguments, "-shared", "--eh-frame-hdr", "-znow");
  else
    arguments.emplace_back("--relocatable");
  llvm::append_range(arguments, inputs);
  if (Error error = runLld(std::move(arguments)))
    return error;
  // The copy may need their room.
  for (const std::string &input : inputs)
    (void)sys::fs::remove(pathOf(input));
  return pathOf("linked");
}

} // namespace stairwell
