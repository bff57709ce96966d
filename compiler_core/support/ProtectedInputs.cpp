#include "compiler_core/support/ProtectedInputs.h"

#include <filesystem>
#include <map>
#include <mutex>

namespace fs = std::filesystem;

namespace stairwell {
namespace {

std::mutex mutex;
std::map<std::string, std::vector<std::string>> inputsByRole;

} // namespace

void protectInputs(const std::string &role, std::vector<std::string> paths) {
  std::lock_guard lock(mutex);
  inputsByRole[role] = std::move(paths);
}

std::vector<std::string> protectedInputs() {
  std::lock_guard lock(mutex);
  std::vector<std::string> all;
  for (const auto &[role, paths] : inputsByRole)
    all.insert(all.end(), paths.begin(), paths.end());
  return all;
}

std::optional<std::string> protectedInputAt(const std::string &path, const std::string &spared) {
  std::error_code absent;
  for (const std::string &input : protectedInputs()) {
    if (input != spared && fs::equivalent(input, path, absent))
      return input;
    std::error_code unlisted;
    for (fs::recursive_directory_iterator
             entry(input, fs::directory_options::skip_permission_denied, unlisted),
         end;
         !unlisted && entry != end; entry.increment(unlisted))
      if (entry->path().extension().string().starts_with(".mlir") &&
          fs::equivalent(*entry, path, absent))
        return entry->path();
  }
  return std::nullopt;
}

} // namespace stairwell
