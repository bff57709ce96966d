#include "compiler_core/pipeline/ChildProcess.h"

#include "compiler_core/pipeline/MemoryLimit.h"
#include "compiler_core/support/CutFiles.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Parallel.h"

#include <csignal>
#include <cstring>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/single_threaded.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace stairwell {
namespace {

constexpr size_t activityBytes = 4096;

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
      : text(static_cast<char *>(mmap(nullptr, activityBytes, PROT_READ | PROT_WRITE,
                                      MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {}
  SharedActivity(const SharedActivity &) = delete;
  SharedActivity &operator=(const SharedActivity &) = delete;
  ~SharedActivity() override { munmap(text, activityBytes); }

  void onActivity(const Twine &activity) override {
    SmallString<256> storage;
    std::strncpy(text, activity.toNullTerminatedStringRef(storage).data(), activityBytes - 1);
  }

  char *const text;
};

} // namespace

Expected<ChildExit> runInChild(function_ref<int(Observer &)> work, unsigned timeLimit) {
  SharedActivity activity;
  // Otherwise the child would print again what is waiting in these buffers.
  outs().flush();
  std::fflush(nullptr);
  pid_t child = activity.text == MAP_FAILED ? -1 : fork();
  if (child < 0)
    return createStringError(errnoAsErrorCode(), "cannot start a process");
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(timeLimit);
    limitMemory();
    // LLVM's pool would wait for threads that only the parent has.
    if (!__libc_single_threaded)
      parallel::strategy = hardware_concurrency(1);
    remove_bad_alloc_error_handler();
    install_bad_alloc_error_handler([](void *, const char *, bool) { raise(outOfMemorySignal); });
    static Observer *parent;
    parent = &activity;
    watchForCutFiles([](const std::string &message) {
      parent->onActivity(message);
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
    return ChildExit{.status = 128 + signal, .fault = activity.text, .isFaultOfInput = true};
  StringRef cause = signal == SIGALRM             ? "No end"
                    : signal == outOfMemorySignal ? "Out of memory"
                    : signal == SIGKILL           ? "Killed, perhaps for lack of memory,"
                                                  : strsignal(signal);
  StringRef place = activity.text;
  StringRef joint = place.starts_with("pass ") || place.starts_with("kernel ") ? " in " : " while ";
  return ChildExit{.status = 128 + signal,
                   .fault = (cause + joint + (place.empty() ? "starting" : place)).str()};
}

} // namespace stairwell
