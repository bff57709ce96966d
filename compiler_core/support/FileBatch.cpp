#include "compiler_core/support/FileBatch.h"

#include "compiler_core/support/ProtectedInputs.h"
#include "compiler_core/support/System.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace fs = std::filesystem;

namespace stairwell {
namespace {

constexpr int mostLinks = 40;

bool namesDescriptor(const fs::path &path) {
  std::error_code absent;
  return fs::equivalent(path.parent_path(), os::descriptorFolder, absent);
}

/// Where a chain of symbolic links ends, whether or not anything is there.
fs::path followLinks(const std::string &path) {
  std::error_code code;
  fs::path target = fs::absolute(path, code);
  for (int links = 0; links < mostLinks && fs::is_symlink(target, code) && !namesDescriptor(target);
       ++links)
    target = target.parent_path() / fs::read_symlink(target, code);
  return target;
}

/// On failure, errno is that of the first write that failed.
bool writeContent(int file, const FileContent &content) {
  int error = 0;
  content([&](std::string_view bytes) {
    while (error == 0 && !bytes.empty()) {
      if (ssize_t count = write(file, bytes.data(), bytes.size()); count >= 0)
        bytes.remove_prefix(count);
      else if (errno != EINTR)
        error = errno;
    }
    // The bytes are mapped from a file that has become shorter. Reading them has it named.
    if (error == EFAULT)
      for (const volatile char &byte : bytes)
        (void)char{byte};
  });
  errno = error;
  return error == 0;
}

/// Puts off requests to stop while it lives. A signal mask would do so only for this thread.
class Uninterrupted {
public:
  Uninterrupted() {
    for (auto &[stop, handler] : earlier)
      handler = std::signal(stop, [](int received) { pending = received; });
  }

  ~Uninterrupted() {
    for (auto [stop, handler] : earlier)
      std::signal(stop, handler);
    if (int stop = std::exchange(pending, 0))
      raise(stop);
  }

private:
  static inline volatile std::sig_atomic_t pending = 0;
  std::pair<int, sighandler_t> earlier[3] = {{SIGHUP, {}}, {SIGINT, {}}, {SIGTERM, {}}};
};

} // namespace

FileBatch::~FileBatch() {
  std::error_code ignored;
  for (const Change &change : changes)
    if (!change.draft.empty())
      fs::remove_all(change.draft, ignored);
  for (const fs::path &folder : newFolders)
    rmdir(folder.c_str());
}

bool FileBatch::check(bool succeeded, const std::string &path) {
  if (!succeeded && !failure)
    failure = {path, std::strerror(errno)};
  return succeeded;
}

bool FileBatch::mayReplace(const std::string &path) {
  struct stat old{};
  if (failure)
    return false;
  if (stat(path.c_str(), &old) != 0)
    return check(errno == ENOENT, path);
  if (!S_ISREG(old.st_mode))
    failure = {path, "it is not a regular file"};
  else if (std::optional<std::string> input = protectedInputAt(path, spared))
    failure = {path, (*input == path ? "it is an input" : "it is the input " + *input) +
                         ", which would be lost"};
  return !failure && check(access(path.c_str(), W_OK) == 0, path);
}

void FileBatch::makeFolder(const std::string &path) {
  fs::path folder;
  for (const fs::path &part : fs::path(path)) {
    std::error_code absent;
    if (!failure && !fs::is_directory(folder /= part, absent) &&
        check(mkdir(folder.c_str(), 0777) == 0, folder))
      newFolders.insert(newFolders.begin(), folder);
  }
}

void FileBatch::add(const std::string &path, const FileContent &content) {
  if (!mayReplace(path))
    return;
  std::error_code absent;
  fs::path target = fs::weakly_canonical(followLinks(path), absent);
  if (auto [other, isNew] = pathsByTarget.try_emplace(target, path); !isNew) {
    failure = {path, "it is the same file as " + other->second};
    return;
  }
  fs::path draft = scratchNameIn(target.parent_path());
  changes.push_back({.path = path, .target = target, .draft = draft});

  // A draft gets its name only once it is whole, where the file system allows that.
  int file = os::openUnnamedFile(target.parent_path());
  bool hasName = file < 0;
  if (hasName)
    file = open(draft.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
  if (!check(file >= 0, path))
    return;
  // Some file systems have no permissions to keep.
  if (struct stat old{}; stat(target.c_str(), &old) == 0)
    fchmod(file, old.st_mode & ALLPERMS);
  if (check(writeContent(file, content), path) && !hasName)
    check(os::giveName(file, draft), path);
  check(close(file) == 0, path);
}

std::optional<std::string> FileBatch::addFolder(const std::string &path) {
  std::error_code code;
  fs::path target = fs::weakly_canonical(followLinks(path), code);
  if (fs::exists(target, code) && !(fs::is_directory(target, code) && fs::is_empty(target, code)))
    failure = {path, "a new or empty folder is needed"};
  makeFolder(target.parent_path());
  fs::path draft = scratchNameIn(target.parent_path());
  changes.push_back({.path = path, .target = target, .draft = draft});
  if (failure || !check(mkdir(draft.c_str(), 0777) == 0, path))
    return std::nullopt;
  return draft;
}

void FileBatch::remove(const std::string &path) {
  if (mayReplace(path))
    changes.push_back({.path = path, .target = path});
}

bool FileBatch::place(Change &change, bool canBeUndone) {
  if (canBeUndone || change.draft.empty()) {
    // Not a scratch name: if this process is killed now, the old file had better stay somewhere.
    fs::path old = hiddenNameIn(change.target.parent_path());
    if (rename(change.target.c_str(), old.c_str()) == 0)
      change.old = old;
    else if (!check(errno == ENOENT, change.path))
      return false;
  }
  if (change.draft.empty())
    return true;
  change.isPlaced = check(rename(change.draft.c_str(), change.target.c_str()) == 0, change.path);
  return change.isPlaced;
}

std::optional<WriteFailure> FileBatch::commit() {
  std::optional<Uninterrupted> uninterrupted;
  if (changes.size() > 1)
    uninterrupted.emplace();
  for (Change &change : changes)
    if (failure || !place(change, /*canBeUndone=*/&change != &changes.back()))
      break;
  for (const Change &change : changes) {
    if (failure && change.isPlaced)
      rename(change.target.c_str(), change.draft.c_str());
    if (failure && !change.old.empty())
      rename(change.old.c_str(), change.target.c_str());
    else if (!change.old.empty())
      unlink(change.old.c_str());
  }
  if (!failure)
    newFolders.clear();
  return failure;
}

std::optional<WriteFailure> writeWholeFile(const std::string &path, const FileContent &content,
                                           const std::string &spared) {
  fs::path target = followLinks(path);
  std::error_code absent;
  if (!namesDescriptor(target) && !fs::is_other(target, absent)) {
    FileBatch batch(spared);
    batch.add(path, content);
    return batch.commit();
  }
  // Opening a descriptor's file again would write at another position than its owner does.
  int file = namesDescriptor(target) ? dup(std::atoi(target.filename().c_str()))
                                     : open(target.c_str(), O_WRONLY | O_CLOEXEC);
  std::optional<WriteFailure> failure;
  if (file < 0 || !writeContent(file, content))
    failure = {path, std::strerror(errno)};
  close(file);
  return failure;
}

void surviveFileSizeLimit() { std::signal(SIGXFSZ, SIG_IGN); }

} // namespace stairwell
