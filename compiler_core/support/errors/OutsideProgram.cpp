#include "compiler_core/support/errors/OutsideProgram.h"

#include "compiler_core/support/System.h"
#include "compiler_core/support/errors/Files.h"
#include <csignal>
#include <fcntl.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Errno.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace stairwell {

namespace {

constexpr int silenceMs = 200;

struct Report {
  OutsideProgram::End end;
  int startError = 0;
};

std::vector<char *> pointersTo(const std::vector<std::string> &words) {
  std::vector<char *> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string &word : words)
    pointers.push_back(const_cast<char *>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

int spawn(const OutsideProgram &program, int errors, pid_t &child) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, errors, STDERR_FILENO);
  if (!program.sharesStreams)
    posix_spawn_file_actions_adddup2(&files, errors, STDOUT_FILENO);
  // Outside the terminal's process group, reading from it would stop the program.
  if (!program.sharesStreams || isatty(STDIN_FILENO))
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  os::closeFilesFrom(files, STDERR_FILENO + 1);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  for (const std::string &setting : program.environment)
    putenv(const_cast<char *>(setting.c_str()));
  return posix_spawn(&child, program.words.front().c_str(), &files, &attributes,
                     pointersTo(program.words).data(), environ);
}

/// Tools are often scripts that start the real program, and a kill leaves this process no time to
/// end those. So a fork leads their process group, and ends all of it.
[[noreturn]] void supervise(const OutsideProgram &program, pid_t parent, int errors, int reports) {
  sigset_t awaited;
  sigemptyset(&awaited);
  for (int signal : {SIGCHLD, SIGTERM, SIGALRM})
    sigaddset(&awaited, signal);
  sigprocmask(SIG_BLOCK, &awaited, nullptr);
  if (setpgid(0, 0) != 0 || !os::signalWhenParentEnds(SIGTERM) || getppid() != parent)
    _exit(1);
  os::forbidCoreDump(getpid());
  alarm(program.seconds);

  pid_t child = 0;
  Report report{.startError = spawn(program, errors, child)};
  for (int status = 0, signal = 0; report.startError == 0 && sigwait(&awaited, &signal) == 0;) {
    if (signal != SIGCHLD)
      report.end = {.signal = SIGKILL, .ranOutOfTime = signal == SIGALRM};
    else if (waitpid(child, &status, WNOHANG) != child)
      continue;
    else if (WIFSIGNALED(status))
      report.end.signal = WTERMSIG(status);
    else
      report.end.status = WEXITSTATUS(status);
    break;
  }
  std::signal(SIGPIPE, SIG_IGN);
  (void)!write(reports, &report, sizeof(report));
  kill(0, SIGKILL);
  _exit(1);
}

} // namespace

Expected<OutsideProgram::End> OutsideProgram::run(function_ref<void(StringRef)> onErrors) const {
  int errors[2] = {-1, -1}, reports[2] = {-1, -1};
  const scope_exit closeAll([&] {
    for (int end : {errors[0], errors[1], reports[0], reports[1]})
      close(end);
  });
  const pid_t parent = getpid();
  const pid_t supervisor = os::openPipe(errors) && os::openPipe(reports) ? fork() : -1;
  if (supervisor < 0)
    return createStringError(errnoAsErrorCode(), "cannot start a process");
  if (supervisor == 0)
    supervise(*this, parent, errors[1], reports[1]);
  close(std::exchange(reports[1], -1));

  std::vector<char> bytes(1 << 16);
  for (pollfd ends[] = {{errors[0], POLLIN, 0}, {reports[0], POLLIN, 0}};;) {
    sys::RetryAfterSignal(-1, poll, &ends[0], std::size(ends), silenceMs);
    if (ends[0].revents == 0 && ends[1].revents != 0)
      break;
    const ssize_t count = ends[0].revents ? read(errors[0], bytes.data(), bytes.size()) : 0;
    onErrors({bytes.data(), static_cast<size_t>(std::max<ssize_t>(count, 0))});
    // MLIR writes a word at a time, and waking for each would slow it several times over.
    if (count < 4096)
      usleep(500);
  }
  Report report{.end = {.signal = SIGKILL}};
  (void)!read(reports[0], &report, sizeof(report));
  sys::RetryAfterSignal(-1, waitpid, supervisor, nullptr, 0);
  if (report.startError != 0)
    return badInput("{0} cannot be started: {1}", words.front(), sys::StrError(report.startError));
  return report.end;
}

} // namespace stairwell
