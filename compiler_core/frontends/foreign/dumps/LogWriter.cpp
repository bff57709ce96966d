#include "compiler_core/frontends/foreign/dumps/LogWriter.h"

#include "compiler_core/support/errors/Files.h"
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <sys/file.h>

using namespace llvm;

namespace stairwell {

LogWriter::LogWriter(std::string path, int file)
    : path(std::move(path)), stream(std::make_unique<raw_fd_ostream>(file, /*shouldClose=*/true,
                                                                     /*unbuffered=*/true)),
      strings(sys::path::parent_path(this->path)) {}

Expected<LogWriter> LogWriter::create(const std::string &path) {
  // It gets its name only once it is locked.
  const std::string draft = hiddenNameIn(sys::path::parent_path(path).str());
  int file = -1;
  std::error_code code = sys::fs::openFileForWrite(draft, file, sys::fs::CD_CreateNew);
  if (code)
    return toError(WriteFailure{path, code.message()});
  LogWriter writer(path, file);
  flock(file, LOCK_EX);
  code = sys::fs::rename(draft, path);
  if (code)
    return toError(WriteFailure{path, code.message()});
  return writer;
}

void LogWriter::write(StringRef text) {
  const size_t end = text.rfind('\n') + 1;
  if (end > 0) {
    if (Expected<std::string> lines = strings.elide(unfinishedLine.append(text.take_front(end))))
      *stream << *lines;
    else
      failure = toString(lines.takeError());
    unfinishedLine.clear();
  }
  unfinishedLine += text.drop_front(end);
}

Error LogWriter::close() {
  write("\n");
  stream->close();
  const std::error_code code = stream->error();
  stream->clear_error();
  if (code)
    return toError(WriteFailure{path, code.message()});
  return failure.empty() ? Error::success() : createStringError(failure);
}

} // namespace stairwell
