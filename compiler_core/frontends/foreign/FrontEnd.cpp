#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/frontends/foreign/DumpLog.h"

namespace stairwell {
namespace {

/// The dumps of any compiler that is built on MLIR.
struct ForeignFrontEnd : FrontEnd {
  ForeignFrontEnd() : FrontEnd("dumps", 0) {}

  Claim claim(llvm::StringRef path) const override {
    return DumpLog::recognises(path) ? ByContents : None;
  }

  bool isRecorded() const override { return true; }

  llvm::Expected<std::unique_ptr<Recording>> openRecording(llvm::StringRef path) const override {
    llvm::Expected<DumpLog> log = DumpLog::open(path);
    if (!log)
      return log.takeError();
    return std::make_unique<DumpLog>(std::move(*log));
  }
};

} // namespace

const FrontEnd &foreignFrontEnd() {
  static const ForeignFrontEnd frontEnd;
  return frontEnd;
}

} // namespace stairwell
