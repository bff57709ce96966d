#include "compiler_core/import/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace stairwell {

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

Error writeFile(StringRef path, function_ref<void(raw_ostream &)> write) {
  auto writeTo = [&](raw_fd_ostream &stream) {
    write(stream);
    stream.flush();
    std::error_code code = stream.error();
    stream.clear_error();
    return errorCodeToError(code);
  };
  auto failed = [&](Error error) {
    return withPlace(path + ": cannot be written", std::move(error));
  };

  // A device or a pipe, such as /dev/stdout, must be written and not replaced.
  if (sys::fs::file_status status; !sys::fs::status(path, status) && sys::fs::is_other(status)) {
    std::error_code code;
    raw_fd_ostream stream(path, code);
    return failed(code ? errorCodeToError(code) : writeTo(stream));
  }
  // A link is written through, and a file that is protected stays so.
  SmallString<128> target;
  if (sys::fs::real_path(path, target))
    target = path;
  else if (std::error_code code = sys::fs::access(target, sys::fs::AccessMode::Write))
    return failed(errorCodeToError(code));
  SmallString<128> model = sys::path::parent_path(target);
  sys::path::append(model, ".stairwell-%%%%%%%%");
  Expected<sys::fs::TempFile> temporary = sys::fs::TempFile::create(model);
  if (!temporary)
    return failed(temporary.takeError());
  raw_fd_ostream stream(temporary->FD, /*shouldClose=*/false);
  if (Error error = writeTo(stream))
    return failed(joinErrors(std::move(error), temporary->discard()));
  return failed(temporary->keep(target));
}

std::string extensionOf(StringRef path) { return sys::path::extension(path).lower(); }

Expected<StringRef> asText(StringRef bytes) {
  if (bytes.take_front(1024).contains('\0'))
    return badInput("this is not UTF-8 text; if it is text in UTF-16, save it as UTF-8");
  bytes.consume_front("\xEF\xBB\xBF");
  return bytes;
}

} // namespace stairwell
