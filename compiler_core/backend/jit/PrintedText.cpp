#include "compiler_core/backend/jit/PrintedText.h"

#include "compiler_core/support/System.h"
#include "compiler_core/support/errors/Utf8.h"

#include <cstdio>
#include <unistd.h>

namespace stairwell {

PrintedText::PrintedText() : original(dup(STDOUT_FILENO)), collector(os::openAnonymousFile()) {
  std::fflush(stdout);
  dup2(collector, STDOUT_FILENO);
}

PrintedText::~PrintedText() {
  std::fflush(stdout);
  dup2(original, STDOUT_FILENO);
  close(original);
  close(collector);
}

std::string PrintedText::soFar() const {
  std::fflush(stdout);
  std::string text(std::max<off_t>(lseek(collector, 0, SEEK_CUR), 0), '\0');
  text.resize(std::max<ssize_t>(pread(collector, text.data(), text.size(), 0), 0));
  return validUtf8(text);
}

} // namespace stairwell
