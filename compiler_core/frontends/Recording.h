#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace stairwell {

/// One state of the IR, as another program left it.
struct RecordedStage {
  /// The flag of the pass that made it, such as "canonicalize". Empty for the input.
  std::string pass;
  /// The op that the pass ran on, such as "func.func @main"; empty for the whole module.
  std::string scope;
  /// As the header gives them, without their braces.
  std::string options;
  /// Empty if it is not known.
  std::string phase;
  /// False when it is the same as the previous one of its scope.
  bool changed = true;
  bool failed = false;
};

/// Stages that a file holds as text.
class Recording {
public:
  virtual ~Recording() = default;

  /// At least one.
  virtual llvm::ArrayRef<RecordedStage> stages() const = 0;
  /// The whole program at a stage.
  virtual std::string text(size_t stage) const = 0;
  /// A pass that began after the last stage. It is the one that crashed, if any did.
  virtual llvm::StringRef unfinishedPass() const { return ""; }
};

} // namespace stairwell
