#include "compiler_core/support/Colours.h"

#include <algorithm>

namespace stairwell {

std::string withoutColours(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (size_t at = 0; (at = text.find("\x1b[")) != std::string_view::npos;) {
    plain += text.substr(0, at);
    at = std::min(text.find_first_not_of("0123456789;:?", at + 2), text.size());
    text.remove_prefix(at + (at < text.size() && text[at] != '\n'));
  }
  return plain.append(text);
}

} // namespace stairwell
