#include "compiler_core/frontends/FrontEnd.h"
#include "compiler_core/frontends/foreign/dumps/DumpLog.h"

namespace stairwell {
namespace {

/// The dumps of any compiler that is built on MLIR or LLVM.
struct ForeignFrontEnd : FrontEnd {
  ForeignFrontEnd() : FrontEnd("dumps", 0) {}

  Claim claim(llvm::StringRef path) const override { return isDumpLog(path) ? ByContents : None; }

  bool isRecorded() const override { return true; }

  llvm::Expected<DumpsListed> listDumps(llvm::StringRef path, DumpSink sink) const override {
    return listDumpLog(path, sink);
  }
};

} // namespace

const FrontEnd &foreignFrontEnd() {
  static const ForeignFrontEnd frontEnd;
  return frontEnd;
}

} // namespace stairwell
