#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace stairwell {

struct WriteFailure {
  std::string path;
  std::string cause;
};

/// An unused, hidden name in `folder`.
std::filesystem::path hiddenNameIn(const std::filesystem::path &folder);

/// Likewise, but what has that name is removed once this process and its forks have ended, even by
/// a crash or a kill.
std::filesystem::path scratchNameIn(const std::filesystem::path &folder);

/// A new folder with such a name in the temporary folder, for this user alone. It goes with all
/// that it holds when this does.
class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder &) = delete;
  ScratchFolder &operator=(const ScratchFolder &) = delete;
  ~ScratchFolder();

  /// Absolute.
  const std::string &path() const { return folder; }
  /// Set if it could not be made.
  const std::optional<WriteFailure> &failure() const { return whyNotMade; }

private:
  std::string folder;
  std::optional<WriteFailure> whyNotMade;
};

} // namespace stairwell
