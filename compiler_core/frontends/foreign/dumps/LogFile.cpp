#include "compiler_core/frontends/foreign/dumps/LogFile.h"

#include "compiler_core/frontends/Dumps.h"
#include "compiler_core/support/Colours.h"
#include "compiler_core/support/errors/Files.h"
#include <fcntl.h>
#include <llvm/Support/FileSystem.h>
#include <sys/file.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace stairwell {

bool isBeingWritten(const std::string &path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool isLocked = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(file);
  return isLocked;
}

Expected<std::vector<HeadedDump>> LogFile::next() {
  if (hasCaughtUp)
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  std::vector<HeadedDump> dumps;
  const bool isGrowing = isBeingWritten(path);
  uint64_t size = 0;
  if (std::error_code code = sys::fs::file_size(path, size))
    return badInput("{0}: cannot be read: {1}", path, code.message());
  const uint64_t length = std::min(size - std::min(size, offset), pieceSize);
  const bool reachesEnd = offset + length >= size;
  hasEnded = reachesEnd && !isGrowing;
  hasCaughtUp = reachesEnd && isGrowing;
  if (length == 0 || (hasCaughtUp && std::exchange(seenSize, size) == size))
    return dumps;
  // Read and not mapped, so that a piece costs no memory once its dumps are done with.
  auto piece = MemoryBuffer::getFileSlice(path, length, offset, /*IsVolatile=*/true);
  if (!piece)
    return badInput("{0}: cannot be read: {1}", path, piece.getError().message());
  const std::shared_ptr<MemoryBuffer> storage = std::move(*piece);
  const StringRef all = storage->getBuffer();
  // The last line may be cut, and the last dump may go on.
  StringRef rest = hasEnded ? all : all.take_front(all.rfind('\n') + 1);
  std::optional<DumpHeader> header = findDumpHeader(rest);
  const char *done = header ? header->line.begin() : rest.end();
  while (header) {
    rest = rest.drop_front(header->line.end() - rest.begin());
    std::optional<DumpHeader> following = findDumpHeader(rest);
    if (!following && !hasEnded)
      break;
    done = following ? following->line.begin() : rest.end();
    HeadedDump &dump = dumps.emplace_back(HeadedDump{.header = std::move(*header),
                                                     .text = rest.take_front(done - rest.begin()),
                                                     .storage = storage});
    placeDump(dump.place, path, offset + (rest.begin() - all.begin()), dump.text);
    if (hasColours(dump.text)) {
      dump.storage = MemoryBuffer::getMemBufferCopy(withoutColours(dump.text));
      dump.text = dump.storage->getBuffer();
    }
    header = std::move(following);
  }
  offset += done - all.begin();
  if (done == all.begin() && !reachesEnd)
    pieceSize *= 2;
  return dumps;
}

} // namespace stairwell
