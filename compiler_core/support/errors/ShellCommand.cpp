#include "compiler_core/support/errors/ShellCommand.h"

#include <llvm/ADT/StringExtras.h>

using namespace llvm;

namespace stairwell {

std::string shellCommand(ArrayRef<std::string> words) {
  auto quoted = [](StringRef word) {
    if (!word.empty() &&
        all_of(word, [](char c) { return isAlnum(c) || StringRef("+,-./:=@_").contains(c); }))
      return word.str();
    return "'" + join(to_vector(split(word, '\'')), "'\\''") + "'";
  };
  return join(map_range(words, quoted), " ");
}

} // namespace stairwell
