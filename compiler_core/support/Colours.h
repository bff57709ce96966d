#pragma once

#include <string>
#include <string_view>

namespace stairwell {

inline bool hasColours(std::string_view text) {
  return text.find('\x1b') != std::string_view::npos;
}

/// The text without a terminal's control sequences.
std::string withoutColours(std::string_view text);

} // namespace stairwell
