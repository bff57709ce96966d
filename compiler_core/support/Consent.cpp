#include "compiler_core/support/Consent.h"

#include "compiler_core/support/FileBatch.h"
#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>
#include <unistd.h>

namespace stairwell {

namespace fs = std::filesystem;

namespace {

std::set<std::string> agreedForNow;

std::string listPath() { return userFolder("XDG_CONFIG_HOME", ".config") + "/agreed-programs"; }

std::set<std::string> readList() {
  std::set<std::string> programs;
  std::ifstream list(listPath());
  for (std::string line; std::getline(list, line);)
    programs.insert(line);
  return programs;
}

} // namespace

std::string userFolder(const char *variable, const char *inHome) {
  const char *chosen = std::getenv(variable), *home = std::getenv("HOME");
  return (chosen && *chosen ? fs::path(chosen) : fs::path(home ? home : "/") / inHome) /
         "stairwell";
}

std::string findProgram(const std::string &name) {
  std::error_code ignored;
  if (name.find('/') != std::string::npos)
    return fs::is_regular_file(name, ignored) ? fs::absolute(name, ignored).lexically_normal() : "";
  const char *path = std::getenv("PATH");
  std::istringstream folders(path ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');)
    if (const fs::path file = fs::absolute(fs::path(folder) / name, ignored);
        fs::is_regular_file(file, ignored) && access(file.c_str(), X_OK) == 0)
      return file.lexically_normal();
  return "";
}

bool isAgreed(const std::string &program) {
  return agreedForNow.contains(program) || readList().contains(program);
}

void agreeForNow(const std::string &program) { agreedForNow.insert(program); }

std::optional<WriteFailure> agreeForGood(const std::string &program) {
  if (program.find('\n') != std::string::npos)
    return WriteFailure{listPath(), "the program's name has a line break"};
  std::set<std::string> programs = readList();
  programs.insert(program);
  FileBatch files;
  files.makeFolder(fs::path(listPath()).parent_path());
  files.add(listPath(), [&](const ByteSink &sink) {
    for (const std::string &each : programs)
      sink(each + '\n');
  });
  return files.commit();
}

} // namespace stairwell
