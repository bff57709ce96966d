#pragma once

#include "compiler_core/frontends/foreign/text/LongStrings.h"
#include <llvm/Support/raw_ostream.h>

namespace stairwell {

/// Writes a new log as its text arrives, with each weight once beside it. Until it is closed, it
/// holds the lock that makes readers wait for more.
class LogWriter {
public:
  static llvm::Expected<LogWriter> create(const std::string &path);

  void write(llvm::StringRef text);
  /// Tells of the first failure to write.
  llvm::Error close();

private:
  LogWriter(std::string path, int file);

  std::string path;
  std::unique_ptr<llvm::raw_fd_ostream> stream;
  LongStrings strings;
  std::string unfinishedLine, failure;
};

} // namespace stairwell
