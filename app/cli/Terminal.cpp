#include "app/cli/Terminal.h"

#include "compiler_core/pipeline/Diagnostics.h"

namespace stairwell {

void Terminal::onActivity(const llvm::Twine &activity) {
  supervisor.onActivity(activity);
  clearProgress();
  if (llvm::errs().has_colors())
    llvm::errs() << activity << "...";
}

void Terminal::onDiagnostic(const records::Diagnostic &diagnostic) {
  clearProgress();
  llvm::outs().flush();
  llvm::errs() << toText(diagnostic) << '\n';
}

void Terminal::clearProgress() {
  if (llvm::errs().has_colors())
    llvm::errs() << "\r\033[K";
}

} // namespace stairwell
