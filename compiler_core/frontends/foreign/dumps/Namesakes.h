#pragma once

#include "compiler_core/frontends/foreign/dumps/DumpedProgram.h"

#include "llvm/ADT/DenseMap.h"

#include "compiler_core/frontends/foreign/dumps/LogFile.h"
#include <map>

namespace stairwell {

/// Tells which of several functions with one symbol, each in a module of its own, a dump is of.
class NamesakeChooser {
public:
  /// Those that are asked about next. They must last until then.
  void turnTo(llvm::ArrayRef<HeadedDump> next);

  /// For `op`, which is in the dump at `position`. Dumps must be asked about in order. The result
  /// is past the last namesake if it is none of them.
  size_t choose(size_t position, const PrintedOp &op,
                llvm::ArrayRef<DumpedProgram::Place> namesakes);

private:
  /// The runs of one pass on the ops with one symbol, between two dumps of a module.
  struct Runs {
    size_t total = 0;
    llvm::SmallDenseMap<size_t, size_t> byNamesake;
  };

  size_t chooseInTree(llvm::StringRef folder, const PrintedOp &op,
                      llvm::ArrayRef<DumpedProgram::Place> namesakes);

  llvm::ArrayRef<HeadedDump> dumps;
  std::map<std::tuple<size_t, llvm::StringRef, bool, llvm::StringRef>, Runs> allRuns;
  std::vector<Runs *> runsOfDump;
  /// By symbol, the folders of the ops that no dump of a module has shown, in order.
  llvm::StringMap<std::vector<llvm::StringRef>> folders;
  bool hasSeenModule = false;
};

} // namespace stairwell
