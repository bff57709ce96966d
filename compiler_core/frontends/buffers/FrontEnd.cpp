#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/records/BufferFile.h"
#include "compiler_core/support/errors/Files.h"

namespace stairwell {
namespace {

struct TableText : Recording {
  explicit TableText(llvm::StringRef table) : table(table) {}

  llvm::ArrayRef<RecordedStage> stages() const override { return only; }
  std::string text(size_t) const override { return table; }

  RecordedStage only;
  std::string table;
};

/// A table of buffers. Its one stage is its text; the memory view reads the file itself.
struct BuffersFrontEnd : FrontEnd {
  BuffersFrontEnd() : FrontEnd("buffers", 0) {}

  Claim claim(llvm::StringRef path) const override {
    return isBufferFile(path.str()) ? ByName : None;
  }

  bool isRecorded() const override { return true; }

  llvm::Expected<std::unique_ptr<Recording>> openRecording(llvm::StringRef path) const override {
    auto file = readFile(path);
    if (!file)
      return file.takeError();
    llvm::Expected<llvm::StringRef> text = asText((*file)->getBuffer());
    if (!text)
      return text.takeError();
    return std::make_unique<TableText>(*text);
  }
};

} // namespace

const FrontEnd &buffersFrontEnd() {
  static const BuffersFrontEnd frontEnd;
  return frontEnd;
}

} // namespace stairwell
