#pragma once

#include <google/protobuf/message_lite.h>

#include <string>
#include <string_view>

namespace stairwell::records {

/// A worker's exit status if a file was cut short under it. Its last line of errors says which.
inline constexpr int cutFileStatus = 74;

/// On a worker's pipes each message follows its size, in this many little-endian bytes.
inline constexpr size_t frameHeaderBytes = 4;

std::string toFrame(const google::protobuf::MessageLite &message);

/// The size of the message that follows `header`, which has at least `frameHeaderBytes` bytes.
size_t framedSize(std::string_view header);

} // namespace stairwell::records
