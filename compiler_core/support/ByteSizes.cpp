#include "compiler_core/support/ByteSizes.h"

#include <charconv>
#include <cmath>
#include <regex>

namespace stairwell {

std::optional<int64_t> parseByteSize(const std::string &text) {
  static const std::regex form(R"(\s*(\d+\.?\d*|\.\d+)\s*(?:(?:([kmgt])(i?))?b)?\s*)",
                               std::regex::icase);
  constexpr size_t longest = 64;
  std::smatch parts;
  if (text.size() > longest || !std::regex_match(text, parts, form))
    return std::nullopt;
  double bytes = 0;
  const std::string digits = parts[1];
  std::from_chars(digits.data(), digits.data() + digits.size(), bytes);
  if (parts[2].matched)
    bytes *= std::pow(parts[3].length() ? 1024 : 1000,
                      std::string_view("kmgt").find(std::tolower(*parts[2].first)) + 1);
  else if (bytes != std::floor(bytes))
    return std::nullopt;
  return bytes < 0x1p62 ? std::optional(std::llround(bytes)) : std::nullopt;
}

} // namespace stairwell
