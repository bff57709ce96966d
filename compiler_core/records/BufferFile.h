#pragma once

#include <algorithm>
#include <cctype>
#include <filesystem>

namespace stairwell {

/// Whether a file is, by its name, a table of buffers and not a model.
inline bool isBufferFile(const std::filesystem::path &file) {
  std::string extension = file.extension();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char c) { return std::tolower(c); });
  return extension == ".csv" || extension == ".tsv";
}

} // namespace stairwell
