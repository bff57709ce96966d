#include "compiler_core/support/errors/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace stairwell {
namespace {

class SinkStream : public raw_ostream {
public:
  explicit SinkStream(const ByteSink &sink) : sink(sink) { SetBufferSize(1 << 16); }
  ~SinkStream() override { flush(); }

private:
  void write_impl(const char *bytes, size_t size) override {
    sink({bytes, size});
    position += size;
  }
  uint64_t current_pos() const override { return position; }

  const ByteSink &sink;
  uint64_t position = 0;
};

} // namespace

Error withPlace(const Twine &place, Error error) {
  if (!error)
    return Error::success();
  return createStringError(place + ": " + toString(std::move(error)));
}

Expected<std::unique_ptr<MemoryBuffer>> readFile(StringRef path) {
  auto buffer = MemoryBuffer::getFile(path);
  if (!buffer)
    return badInput("{0}: cannot be read: {1}", path, buffer.getError().message());
  StringRef bytes = (*buffer)->getBuffer();
  if (bytes.empty())
    return badInput("{0}: the file is empty", path);
  if (bytes.starts_with("version https://git-lfs"))
    return badInput("{0}: this is a Git LFS pointer, not the file itself; run 'git lfs pull'",
                    path);
  return std::move(*buffer);
}

char WriteError::ID; // NOLINT(readability-identifier-naming)

void WriteError::log(raw_ostream &stream) const {
  stream << failure.path << ": cannot be written: " << failure.cause;
}

Error toError(const std::optional<WriteFailure> &failure) {
  if (failure)
    return make_error<WriteError>(*failure);
  return Error::success();
}

FileContent printed(std::function<void(raw_ostream &)> print) {
  return [print = std::move(print)](const ByteSink &sink) {
    SinkStream stream(sink);
    print(stream);
  };
}

Error writeFile(StringRef path, function_ref<void(raw_ostream &)> print) {
  return toError(writeWholeFile(path.str(), printed(print)));
}

int64_t modificationTimeOf(StringRef path) {
  sys::fs::file_status file;
  return sys::fs::status(path, file) ? 0
                                     : file.getLastModificationTime().time_since_epoch().count();
}

std::string extensionOf(StringRef path) { return sys::path::extension(path).lower(); }

Expected<StringRef> asText(StringRef bytes) {
  if (bytes.take_front(1024).contains('\0'))
    return badInput("this is not UTF-8 text; if it is text in UTF-16, save it as UTF-8");
  bytes.consume_front("\xEF\xBB\xBF");
  return bytes;
}

} // namespace stairwell
