#pragma once

#include "compiler_core/frontends/foreign/dumps/DumpHeader.h"
#include "compiler_core/records/Store.pb.h"
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>

namespace stairwell {

struct HeadedDump {
  DumpHeader header;
  /// Without colours.
  llvm::StringRef text;
  /// In a tree, the folder of the op around the dumped one; empty in a log.
  llvm::StringRef folder;
  /// Where it is.
  records::Dump place;
  /// What `text` points into.
  std::shared_ptr<llvm::MemoryBuffer> storage;
};

/// Splits a log at its headers, a piece at a time, so that its size does not matter. While its
/// writer holds a lock on it, as `record` does, more is waited for.
class LogFile {
public:
  explicit LogFile(std::string path) : path(std::move(path)) {}

  /// May be empty before the end.
  llvm::Expected<std::vector<HeadedDump>> next();

  bool isAtEnd() const { return hasEnded; }
  /// Whether all that has been written so far has been read.
  bool isWaiting() const { return hasCaughtUp; }

private:
  std::string path;
  uint64_t offset = 0, seenSize = 0;
  uint64_t pieceSize = uint64_t{8} << 20;
  bool hasEnded = false, hasCaughtUp = false;
};

/// Whether a program is still writing the log.
bool isBeingWritten(const std::string &path);

} // namespace stairwell
