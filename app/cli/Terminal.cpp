#include "app/cli/Terminal.h"

#include "compiler_core/records/ActivityText.h"
#include "compiler_core/support/ir/Diagnostics.h"

namespace stairwell {

void Terminal::onActivity(const records::Activity &activity) {
  supervisor.onActivity(activity);
  clearProgress();
  if (llvm::errs().has_colors())
    llvm::errs() << textOf(activity) << "...";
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
