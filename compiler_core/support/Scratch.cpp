#include "compiler_core/support/Scratch.h"

#include "compiler_core/support/System.h"

#include <cstring>
#include <random>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace stairwell {
namespace {

/// No handler runs on SIGKILL, so another process does the removing. It collects paths until the
/// last writer of its input has gone. It is a shell, since a fork would hold on to our memory.
class Sweeper {
public:
  Sweeper() {
    constexpr const char *script = R"(trap '' HUP INT TERM
      while IFS= read -rd '' path; do paths+=("$path"); done
      for path in "${paths[@]}"; do [[ ! -e $path ]] || rm -rf -- "$path"; done 2>/dev/null)";
    const char *arguments[] = {"bash", "--norc", "-c", script, nullptr};
    const char *environment[] = {"PATH=/usr/bin:/bin", nullptr};
    int ends[2];
    if (!os::openSocketPair(ends))
      return;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
    // In a session of its own, what kills our process group spares it.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    posix_spawn(&process, "/bin/bash", &files, &attributes, const_cast<char **>(arguments),
                const_cast<char **>(environment));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(ends[0]);
    input = ends[1];
  }

  ~Sweeper() {
    close(input);
    if (process > 0)
      waitpid(process, nullptr, 0);
  }

  void add(const std::string &path) const {
    send(input, path.c_str(), path.size() + 1, MSG_NOSIGNAL);
  }

private:
  pid_t process = 0;
  int input = -1;
};

fs::path temporaryFolder() {
  const char *chosen = std::getenv("TMPDIR");
  return chosen && *chosen ? chosen : "/tmp";
}

} // namespace

fs::path hiddenNameIn(const fs::path &folder) {
  std::random_device random;
  std::error_code ignored;
  return fs::absolute(
      folder / (".stairwell-" + std::to_string(random()) + std::to_string(random())), ignored);
}

fs::path scratchNameIn(const fs::path &folder) {
  static const Sweeper sweeper;
  fs::path path = hiddenNameIn(folder);
  sweeper.add(path);
  return path;
}

ScratchFolder::ScratchFolder() : folder(scratchNameIn(temporaryFolder())) {
  if (mkdir(folder.c_str(), S_IRWXU) != 0)
    whyNotMade = {temporaryFolder(), std::strerror(errno)};
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!whyNotMade)
    fs::remove_all(folder, ignored);
}

} // namespace stairwell
