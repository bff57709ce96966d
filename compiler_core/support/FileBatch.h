#pragma once

#include "compiler_core/support/Scratch.h"

#include <functional>
#include <map>
#include <string_view>
#include <vector>

namespace stairwell {

using ByteSink = std::function<void(std::string_view)>;
using FileContent = std::function<void(const ByteSink &)>;

/// Files that are put in place together or not at all. Every file that Stairwell writes goes
/// through here.
///
/// A symbolic link is written through, and permissions are kept. A file that is read-only, or one
/// of the `protectedInputs`, is refused. After a failure the other calls do nothing, and `commit`
/// tells of it.
class FileBatch {
public:
  /// `spared` is a protected input that is meant to be replaced, as a workspace is by saving it.
  explicit FileBatch(std::string spared = "") : spared(std::move(spared)) {}
  FileBatch(const FileBatch &) = delete;
  FileBatch &operator=(const FileBatch &) = delete;
  ~FileBatch();

  /// With its parents. Without a commit, those that were new go again.
  void makeFolder(const std::string &path);
  /// Writes a draft beside `path` at once.
  void add(const std::string &path, const FileContent &content);
  /// A draft of the folder `path`, which must be new or empty, for the caller to fill.
  std::optional<std::string> addFolder(const std::string &path);
  void remove(const std::string &path);

  [[nodiscard]] std::optional<WriteFailure> commit();

private:
  struct Change {
    std::string path;
    std::filesystem::path target;
    /// Empty for a removal.
    std::filesystem::path draft;
    /// Where the old file waits while the other changes are made.
    std::filesystem::path old;
    bool isPlaced = false;
  };

  bool mayReplace(const std::string &path);
  bool place(Change &change, bool canBeUndone);
  /// Records why a system call failed, if it did.
  bool check(bool succeeded, const std::string &path);

  std::string spared;
  std::vector<Change> changes;
  std::map<std::filesystem::path, std::string> pathsByTarget;
  std::vector<std::filesystem::path> newFolders;
  std::optional<WriteFailure> failure;
};

/// A batch of one file. A device or a pipe, such as /dev/stdout, is written and not replaced.
[[nodiscard]] std::optional<WriteFailure>
writeWholeFile(const std::string &path, const FileContent &content, const std::string &spared = "");

/// Makes a write past `ulimit -f` fail as one to a full disk does, and not end the process.
void surviveFileSizeLimit();

} // namespace stairwell
