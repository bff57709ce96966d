#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/records/BufferFile.h"
#include "compiler_core/support/errors/Files.h"

namespace stairwell {
namespace {

/// A table of buffers. Its one stage is its text; the memory view reads the file itself.
struct BuffersFrontEnd : FrontEnd {
  BuffersFrontEnd() : FrontEnd("buffers", 0) {}

  Claim claim(llvm::StringRef path) const override {
    return isBufferFile(path.str()) ? ByName : None;
  }

  bool isRecorded() const override { return true; }

  llvm::Expected<DumpsListed> listDumps(llvm::StringRef path, DumpSink sink) const override {
    auto file = readFile(path);
    if (!file)
      return file.takeError();
    llvm::Expected<llvm::StringRef> text = asText((*file)->getBuffer());
    if (!text)
      return text.takeError();
    records::StoredStage only;
    only.mutable_stage()->set_kind(records::Stage::TEXT);
    placeDump(*only.mutable_dump(), path, text->begin() - (*file)->getBufferStart(), *text);
    sink(only);
    return DumpsListed();
  }
};

} // namespace

const FrontEnd &buffersFrontEnd() {
  static const BuffersFrontEnd frontEnd;
  return frontEnd;
}

} // namespace stairwell
