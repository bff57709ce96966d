#pragma once

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

#include <memory>
#include <string>
#include <vector>

namespace stairwell {

/// One state of the IR in another compiler's log.
struct DumpStage {
  /// The flag of the pass that made it, such as "canonicalize". Empty for the input, which only
  /// logs with "before" dumps hold.
  std::string pass;
  /// The op that the pass ran on, such as "func.func @main"; empty for the whole module.
  std::string scope;
  /// False when the dump is the same as the previous one of its scope.
  bool changed = true;
  bool failed = false;
};

/// The stages in a log from `--mlir-print-ir-after-all` or `--mlir-print-ir-before-all`, or in a
/// `--mlir-print-ir-tree-dir` folder. Nothing is parsed as MLIR, so any dialect and syntax will do.
class DumpLog {
public:
  /// Whether `path` is such a log or folder.
  static bool recognises(llvm::StringRef path);

  static llvm::Expected<DumpLog> open(llvm::StringRef path);

  /// At least one.
  llvm::ArrayRef<DumpStage> stages() const { return allStages; }

  /// The whole program at a stage: the last dump of the module, with the later dumps of its
  /// functions put in their places. Stray lines are left out.
  std::string text(size_t stage) const;

  /// The pass of the log's last header if that is a "before" dump, so that the log does not hold
  /// its result. It is the one that crashed, if any did.
  llvm::StringRef unfinishedPass() const { return lastPassBefore; }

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
  std::vector<DumpStage> allStages;
  /// One for each stage.
  std::vector<Dump> dumps;
  std::string lastPassBefore;
  bool inlineAliases = false;
};

} // namespace stairwell
