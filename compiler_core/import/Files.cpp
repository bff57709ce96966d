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

static Error unwritable(StringRef path, std::error_code code) {
  return withPlace(path + ": cannot be written", errorCodeToError(code));
}

Error replaceFile(StringRef path, function_ref<Error(StringRef)> make) {
  namespace fs = sys::fs;
  SmallString<128> target;
  fs::file_status old;
  if (fs::real_path(path, target) || fs::status(target, old))
    target = path;
  else if (!is_regular_file(old))
    return badInput("{0}: is not a regular file", path);
  else if (std::error_code code = fs::access(target, fs::AccessMode::Write))
    return unwritable(path, code);

  SmallString<128> pattern = sys::path::parent_path(target);
  sys::path::append(pattern, ".stairwell-%%%%%%%%");
  Expected<fs::TempFile> draft = fs::TempFile::create(pattern);
  if (!draft)
    return unwritable(path, errorToErrorCode(draft.takeError()));
  if (Error error = make(draft->TmpName))
    return joinErrors(std::move(error), draft->discard());
  // Some file systems have no permissions to keep.
  if (exists(old))
    (void)fs::setPermissions(draft->TmpName, old.permissions());
  return unwritable(path, errorToErrorCode(draft->keep(target)));
}

Error writeFile(StringRef path, function_ref<void(raw_ostream &)> write) {
  auto writeTo = [&](StringRef file) {
    std::error_code code;
    raw_fd_ostream stream(file, code);
    if (!code) {
      write(stream);
      stream.close();
      code = stream.error();
      stream.clear_error();
    }
    return unwritable(path, code);
  };
  // A device or a pipe, such as /dev/stdout, must be written and not replaced.
  sys::fs::file_status status;
  bool isStream = !sys::fs::status(path, status) && sys::fs::is_other(status);
  return isStream ? writeTo(path) : replaceFile(path, writeTo);
}

std::string extensionOf(StringRef path) { return sys::path::extension(path).lower(); }

Expected<StringRef> asText(StringRef bytes) {
  if (bytes.take_front(1024).contains('\0'))
    return badInput("this is not UTF-8 text; if it is text in UTF-16, save it as UTF-8");
  bytes.consume_front("\xEF\xBB\xBF");
  return bytes;
}

} // namespace stairwell
