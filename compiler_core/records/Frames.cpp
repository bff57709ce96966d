#include "compiler_core/records/Frames.h"

#include <google/protobuf/io/coded_stream.h>

#include <tuple>

namespace stairwell::records {

std::string toFrame(const google::protobuf::MessageLite &message) {
  std::string frame(frameHeaderBytes, '\0');
  std::ignore = message.AppendToString(&frame);
  std::ignore = google::protobuf::io::CodedOutputStream::WriteLittleEndian32ToArray(
      frame.size() - frameHeaderBytes, reinterpret_cast<uint8_t *>(frame.data()));
  return frame;
}

size_t framedSize(std::string_view header) {
  uint32_t size = 0;
  std::ignore = google::protobuf::io::CodedInputStream::ReadLittleEndian32FromArray(
      reinterpret_cast<const uint8_t *>(header.data()), &size);
  return size;
}

} // namespace stairwell::records
