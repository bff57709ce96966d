#include "compiler_core/support/errors/ChildProcess.h"

#include "compiler_core/records/ActivityText.h"
#include "compiler_core/support/CutFiles.h"
#include "compiler_core/support/System.h"
#include "compiler_core/support/errors/MemoryLimit.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/Parallel.h"

#include <csignal>
#include <cstring>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace stairwell {
namespace {

/// How a child says that an allocation failed.
constexpr int outOfMemorySignal = SIGUSR1;
/// How it says that its last activity is a message about a file that was cut short.
constexpr int cutFileSignal = SIGUSR2;

constexpr int stopSignals[] = {SIGHUP, SIGINT, SIGTERM};

pid_t awaitedChild = 0;

/// Waits for a child, and meanwhile passes on to it any request to stop, so that the caller gets to
/// clean up.
int await(pid_t child) {
  awaitedChild = child;
  for (int stop : stopSignals)
    std::signal(stop, [](int received) { kill(awaitedChild, received); });
  int status = 0;
  sys::RetryAfterSignal(-1, waitpid, child, &status, 0);
  for (int stop : stopSignals)
    std::signal(stop, SIG_DFL);
  return status;
}

/// Keeps the last activity in memory that outlives the child.
class SharedActivity : public Observer {
public:
  SharedActivity()
      : last(static_cast<Last *>(mmap(nullptr, sizeof(Last), PROT_READ | PROT_WRITE,
                                      MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {}
  SharedActivity(const SharedActivity &) = delete;
  SharedActivity &operator=(const SharedActivity &) = delete;
  ~SharedActivity() override { munmap(last, sizeof(Last)); }

  void onActivity(const records::Activity &activity) override {
    last->kind = activity.kind();
    std::strncpy(last->text, textOf(activity).c_str(), sizeof(last->text) - 1);
  }

  struct Last {
    records::Activity::Kind kind;
    char text[4096];
  };
  Last *const last;
};

} // namespace

Expected<ChildExit> runInChild(function_ref<int(Observer &)> work, unsigned timeLimit) {
  SharedActivity activity;
  // Otherwise the child would print again what is waiting in these buffers.
  outs().flush();
  std::fflush(nullptr);
  pid_t child = activity.last == MAP_FAILED ? -1 : fork();
  if (child < 0)
    return createStringError(errnoAsErrorCode(), "cannot start a process");
  if (child == 0) {
    os::signalWhenParentEnds(SIGKILL);
    alarm(timeLimit);
    limitMemory();
    // LLVM's pool would wait for threads that only the parent has.
    if (!os::isSingleThreaded())
      parallel::strategy = hardware_concurrency(1);
    remove_bad_alloc_error_handler();
    install_bad_alloc_error_handler([](void *, const char *, bool) { raise(outOfMemorySignal); });
    static Observer *parent;
    parent = &activity;
    watchForCutFiles([](const std::string &message) {
      parent->begin(message);
      raise(cutFileSignal);
    });
    int status = work(activity);
    outs().flush();
    std::fflush(nullptr);
    // Destructors would only free what the system frees faster.
    _exit(status);
  }

  int status = await(child);
  if (!WIFSIGNALED(status))
    return ChildExit{.status = WEXITSTATUS(status)};
  int signal = WTERMSIG(status);
  if (signal == SIGPIPE || is_contained(stopSignals, signal))
    return ChildExit{.status = 128 + signal};
  if (signal == cutFileSignal)
    return ChildExit{.status = 128 + signal, .fault = activity.last->text, .isFaultOfInput = true};
  StringRef cause = signal == SIGALRM             ? "No end"
                    : signal == outOfMemorySignal ? "Out of memory"
                    : signal == SIGKILL           ? "Killed, perhaps for lack of memory,"
                                                  : strsignal(signal);
  StringRef place = activity.last->text;
  StringRef joint = activity.last->kind == records::Activity::CHORE ? " while " : " in ";
  return ChildExit{.status = 128 + signal,
                   .fault = (cause + joint + (place.empty() ? "starting" : place)).str()};
}

} // namespace stairwell
