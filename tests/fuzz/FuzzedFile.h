#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string_view>

namespace stairwell {

/// A fuzzer's input as a file, alone in a new folder, for readers that take a path.
class FuzzedFile {
public:
  FuzzedFile(std::string_view name, std::string_view bytes) {
    std::string folder = std::filesystem::temp_directory_path() / "stairwell-fuzz-XXXXXX";
    if (!mkdtemp(folder.data()))
      std::abort();
    file = std::filesystem::path(folder) / name;
    std::ofstream(file, std::ios::binary) << bytes;
  }
  FuzzedFile(const FuzzedFile &) = delete;
  FuzzedFile &operator=(const FuzzedFile &) = delete;
  ~FuzzedFile() { std::filesystem::remove_all(file.parent_path()); }

  std::string path() const { return file; }

private:
  std::filesystem::path file;
};

} // namespace stairwell
