#include "compiler_core/records/InputFiles.h"

#include <filesystem>
#include <fnmatch.h>

namespace fs = std::filesystem;

namespace stairwell {

records::Inputs constantsOf(const records::Recipe &recipe) {
  records::Inputs constants;
  *constants.mutable_files() = recipe.constants();
  return constants;
}

std::vector<std::string> filesOf(const records::Inputs &inputs) {
  std::vector<std::string> files;
  for (const std::string &entry : inputs.files()) {
    files.push_back(entry);
    for (size_t at = entry.find('='); at != std::string::npos; at = entry.find('=', at + 1))
      files.push_back(entry.substr(at + 1));
  }
  std::error_code unlisted, absent;
  for (fs::directory_iterator entry(inputs.data_folder(), unlisted), end; !unlisted && entry != end;
       entry.increment(unlisted)) {
    fs::path file = entry->path();
    auto matches = [&](const char *pattern) {
      return fnmatch(pattern, file.filename().c_str(), FNM_EXTMATCH | FNM_CASEFOLD) == 0;
    };
    // Of two files with one number, the .pb is read.
    if (matches("@(in|out)put_+([0-9]).pb") ||
        (matches("@(in|out)put_+([0-9]).npy") &&
         !fs::exists(fs::path(file).replace_extension(".pb"), absent)))
      files.push_back(file);
  }
  return files;
}

} // namespace stairwell
