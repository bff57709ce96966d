#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>
#include <vector>

namespace stairwell {

/// Another program to run. No shell sees its words.
struct OutsideProgram {
  struct End {
    int status = 0;
    /// 0 unless one ended it.
    int signal = 0;
    bool ranOutOfTime = false;

    bool isSuccess() const { return status == 0 && signal == 0 && !ranOutOfTime; }
  };

  /// The first is its path.
  std::vector<std::string> words;
  /// NAME=VALUE, in addition to ours.
  std::vector<std::string> environment{};
  /// 0 for no limit.
  int seconds = 0;
  /// Whether it gets our standard input and output. Otherwise its output goes with its errors.
  bool sharesStreams = false;

  /// Passes on its standard error as that comes, and nothing a few times a second while it is
  /// silent. The program, and all that it has started, end with it or with this process.
  llvm::Expected<End> run(llvm::function_ref<void(llvm::StringRef)> onErrors) const;
};

} // namespace stairwell
