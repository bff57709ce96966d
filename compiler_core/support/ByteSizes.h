#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace stairwell {

/// Reads a number of bytes such as `4096`, `1.5MB` or `512 KiB`. A kB is 1,000 bytes and a KiB
/// 1,024; `K` and `M` alone, which may mean either, are not taken.
std::optional<int64_t> parseByteSize(const std::string &text);

} // namespace stairwell
