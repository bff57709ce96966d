#pragma once

#include "compiler_core/frontends/Recording.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>
#include <string>
#include <vector>

namespace stairwell {

/// The stages in a log from `--mlir-print-ir-after-all` or `--mlir-print-ir-before-all`, or in a
/// `--mlir-print-ir-tree-dir` folder. Nothing is parsed as MLIR, so any dialect and syntax will do.
class DumpLog : public Recording {
public:
  /// Whether `path` is such a log or folder.
  static bool recognises(llvm::StringRef path);

  static llvm::Expected<DumpLog> open(llvm::StringRef path);

  /// Only logs with "before" dumps hold the input.
  llvm::ArrayRef<RecordedStage> stages() const override { return allStages; }

  /// The whole program at a stage: the last dump of the module, with the later dumps of its
  /// functions put in their places. Stray lines are left out.
  std::string text(size_t stage) const override;

  /// The pass of the log's last header if that is a "before" dump, so that the log does not hold
  /// its result. It is the one that crashed, if any did.
  llvm::StringRef unfinishedPass() const override { return lastPassBefore; }

private:
  struct Dump {
    llvm::StringRef text;
    /// The dumped op's key; empty for the outermost module.
    std::string key;
    /// Which of the ops with that key it is.
    size_t namesake = 0;
    /// Whether the op is new to the program.
    bool adds = false;
  };

  void listStages(bool isTree);

  std::vector<std::shared_ptr<llvm::MemoryBuffer>> buffers;
  std::vector<RecordedStage> allStages;
  /// One for each stage.
  std::vector<Dump> dumps;
  std::string lastPassBefore;
  bool inlineAliases = false;
};

} // namespace stairwell
